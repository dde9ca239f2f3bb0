// RUN: each-fault %s -- -std=c++17 -Wshadow -Wconversion | FileCheck %s --match-full-lines
// FAULTS: faults:
// FAULTS:   - {argument: "Kinds::show.*", model: bit-flip, bit: 0}
// FAULTS:   - {argument: [constant.v, referred.v, updated.v, generic.v, named.v, Kinds::Kinds.v], model: add, value: 10}
// FAULTS:   - {argument: "over(double).v", model: set, value: 0.5}
#include <cstdio>
#include <string>
enum class Mode : char { Off, On };
struct Kinds {
  explicit Kinds(const int v) : first(v) {}
  void show(short i, bool b, Mode m, const char *p, float f) const {
    std::printf("%d %d %d %s %.9g", i, b, int(m), p, double(f));
  }
  int first;
};
int constant(const int v) { return v; }
int referred(const int &v) { return v; }
void updated(int &v) { ++v; }
template <class T> T generic(T v) { return v + v; }
std::string named(const int v) { std::string s = std::to_string(v); return s; }
int over(int v) { return v; }
double over(double v) { return v; }
int main() {
  alignas(2) static const char text[] = "ab";
  int kept = 1, changed = 1;
  Kinds kinds(1);
  kinds.show(4, true, Mode::Off, text, 1);
  updated(changed);
  int first = referred(kept);
  std::printf(" | %d %d %d %d %d %d %s %s %d %.1f", kinds.first, constant(1), first, kept, changed,
              generic(1), generic<std::string>("a").c_str(), named(1).c_str(), over(1), over(1.0));
}

// CHECK: dormant: 4 1 0 ab 1 | 1 1 1 1 2 2 aa 1 1 1.0
// CHECK-NEXT: 11: argument Kinds::show.i: bit-flip bit 0: 5 1 0 ab 1 | 1 1 1 1 2 2 aa 1 1 1.0
// CHECK-NEXT: 11: argument Kinds::show.b: bit-flip bit 0: 4 0 0 ab 1 | 1 1 1 1 2 2 aa 1 1 1.0
// CHECK-NEXT: 11: argument Kinds::show.m: bit-flip bit 0: 4 1 1 ab 1 | 1 1 1 1 2 2 aa 1 1 1.0
// CHECK-NEXT: 11: argument Kinds::show.p: bit-flip bit 0: 4 1 0 b 1 | 1 1 1 1 2 2 aa 1 1 1.0
// CHECK-NEXT: 11: argument Kinds::show.f: bit-flip bit 0: 4 1 0 ab 1.00000012 | 1 1 1 1 2 2 aa 1 1 1.0
// CHECK-NEXT: 10: argument Kinds::Kinds.v: add value 10: 4 1 0 ab 1 | 11 1 1 1 2 2 aa 1 1 1.0
// CHECK-NEXT: 16: argument constant.v: add value 10: 4 1 0 ab 1 | 1 11 1 1 2 2 aa 1 1 1.0
// CHECK-NEXT: 17: argument referred.v: add value 10: 4 1 0 ab 1 | 1 1 11 1 2 2 aa 1 1 1.0
// CHECK-NEXT: 18: argument updated.v: add value 10: 4 1 0 ab 1 | 1 1 1 1 12 2 aa 1 1 1.0
// CHECK-NEXT: 19: argument generic.v: add value 10: 4 1 0 ab 1 | 1 1 1 1 2 22 aa 1 1 1.0
// CHECK-NEXT: 20: argument named.v: add value 10: 4 1 0 ab 1 | 1 1 1 1 2 2 aa 11 1 1.0
// CHECK-NEXT: 22: argument over.v: set value 0.5: 4 1 0 ab 1 | 1 1 1 1 2 2 aa 1 1 0.5
// CHECK-NOT: {{.+}}
