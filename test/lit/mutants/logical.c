// RUN: each-fault %s --models logical | FileCheck %s --match-full-lines
#include <stdio.h>
static int said(int v) { return printf("<%d>", v), v; }
int main(void) {
  printf(" %d", said(0) && said(1));
  printf(" %d", said(1) || said(0) || said(0));
}

// CHECK: dormant: <0> 0<1> 1
// CHECK-NEXT: 5: said(0) && said(1) -> said(0) || said(1): <0><1> 1<1> 1
// CHECK-NEXT: 6: said(1) || said(0) -> said(1) && said(0): <0> 0<1><0><0> 0
// CHECK-NEXT: 6: said(1) || said(0) || said(0) -> (said(1) || said(0)) && said(0): <0> 0<1><0> 0
// CHECK-NOT: {{.+}}
