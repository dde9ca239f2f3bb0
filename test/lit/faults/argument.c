// RUN: each-fault %s -- -std=gnu89 -Wdeclaration-after-statement | FileCheck %s --match-full-lines
// FAULTS: faults: [{argument: "*", model: add, value: 1}]
#include <stdio.h>
static __inline__ __attribute__((always_inline)) int helper(int v) { return v * 2; }
static int counted(const int step) {
  static int total;
  int before = total;
  total += step;
  return before + helper(total);
}
static long double half(register long double v, const char *const text) { return v / 2 + *text - 'a'; }
int main(void) {
  printf("%d %.1Lf", counted(1), half(1, "ab"));
  return 0;
}

// CHECK: dormant: 2 0.5
// CHECK-NEXT: 4: argument helper.v: add value 1: 4 0.5
// CHECK-NEXT: 5: argument counted.step: add value 1: 4 0.5
// CHECK-NEXT: 11: argument half.v: add value 1: 2 1.0
// CHECK-NEXT: 11: argument half.text: add value 1: 2 1.5
// CHECK-NOT: {{.+}}
