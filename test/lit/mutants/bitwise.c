// RUN: each-fault %s --models bitwise | FileCheck %s --match-full-lines
#include <stdio.h>
int main(int argc, char **argv) {
  unsigned a = argc ? 12 : 0, b = argv ? 6 : 0;
  printf("%u %u %u %u %u", a & b, a | b, a ^ b, a << 1, a >> 1);
}

// CHECK: dormant: 4 14 10 24 6
// CHECK-NEXT: 5: a & b -> a | b: 14 14 10 24 6
// CHECK-NEXT: 5: a | b -> a & b: 4 4 10 24 6
// CHECK-NEXT: 5: a ^ b -> a | b: 4 14 14 24 6
// CHECK-NEXT: 5: a << 1 -> a >> 1: 4 14 10 6 6
// CHECK-NEXT: 5: a >> 1 -> a << 1: 4 14 10 24 24
// CHECK-NOT: {{.+}}
