// RUN: each-fault %s --models nobreak | FileCheck %s --match-full-lines
#include <stdio.h>
int main(int argc, char **argv) {
  switch (argc) {
  case 1:
    printf("one");
    break;
  default:
    printf(" falls");
    break; // The last one changes nothing.
  }
  for (int i = 0; argv && i < 3; i++) {
    printf(" %d", i);
    if (i == 1)
      break;
  }
}

// CHECK: dormant: one 0 1
// CHECK-NEXT: 7: break; -> (nothing): one falls 0 1
// CHECK-NEXT: 15: break; -> (nothing): one 0 1 2
// CHECK-NOT: {{.+}}
