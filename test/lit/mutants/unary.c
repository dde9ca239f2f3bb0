// RUN: each-fault %s --models unary | FileCheck %s --match-full-lines
#include <stdio.h>
int main(int argc, char **argv) {
  int a = argv ? 5 : 0, b = argc;
  b++;
  printf("%d %d %d %d %d", -a, ~a, !a, b, -1);
}

// CHECK: dormant: -5 -6 0 2 -1
// CHECK-NEXT: 5: b++ -> b--: -5 -6 0 0 -1
// CHECK-NEXT: 6: -a -> +a: 5 -6 0 2 -1
// CHECK-NEXT: 6: ~a -> +a: -5 5 0 2 -1
// CHECK-NEXT: 6: !a -> !!a: -5 -6 1 2 -1
// CHECK-NOT: {{.+}}
