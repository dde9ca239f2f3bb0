// RUN: each-fault %s -- -std=c++17 | FileCheck %s --match-full-lines
// FAULTS: faults:
// FAULTS:   - {return: wide, model: bit-flip, bit: 40}
// FAULTS:   - {return: Shelf::find, model: set, value: 8}
// FAULTS:   - {return: [either, colour, first, "main::lambda"], model: add}
#include <cstdio>
#include <string>
enum Colour { Red, Green };
long wide() { return 0; }
struct Shelf {
  int *find() { return nullptr; }
};
constexpr int either(bool low) {
  if (low)
    return 1;
  return 5;
}
Colour colour() { return Red; }
template <class T> T first(const T *all) { return *all; }
int main(int argc, char **) {
  static_assert(either(true) == 1);
  std::string word = "a";
  auto twice = [](int v) { return v * 2; };
  std::printf("%lx %zu %d %d %d %d %s %d", wide(), reinterpret_cast<size_t>(Shelf().find()), either(argc),
              either(!argc), colour(), first(&argc), first(&word).c_str(), twice(argc));
}

// CHECK: dormant: 0 0 1 5 0 1 a 2
// CHECK-NEXT: 9: return wide: bit-flip bit 40: 10000000000 0 1 5 0 1 a 2
// CHECK-NEXT: 11: return Shelf::find: set value 8: 0 8 1 5 0 1 a 2
// CHECK-NEXT: 13: return either: add value 1: 0 0 2 6 0 1 a 2
// CHECK-NEXT: 18: return colour: add value 1: 0 0 1 5 1 1 a 2
// CHECK-NEXT: 19: return first: add value 1: 0 0 1 5 0 2 a 2
// CHECK-NEXT: 23: return main::lambda: add value 1: 0 0 1 5 0 1 a 3
// CHECK-NOT: {{.+}}
