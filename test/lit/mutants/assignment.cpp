// RUN: each-fault %s --models assignment | FileCheck %s --match-full-lines
#include <cstdio>
template <class T> T grown(T v) { return v *= 2; }
int main(int argc, char **) {
  int a = 12, b = 0;
  a += 4;
  b = argc;
  std::printf("%d %d %d", a, b, grown(8));
}

// CHECK: dormant: 16 1 16
// CHECK-NEXT: 3: v *= 2 -> v /= 2: 16 1 4
// CHECK-NEXT: 6: a += 4 -> a -= 4: 8 1 16
// CHECK-NEXT: 7: b = argc -> b = 42: 16 42 16
// CHECK-NOT: {{.+}}
