// RUN: each-fault %s --models drop-statement | FileCheck %s --match-full-lines
#include <stdio.h>
static int total;
static void add(int v) {
  if (v == 2)
    return;
  total += v;
}
int main(void) {
  int first; // Without its assignment the program would be undefined.
  first = 1;
  for (int i = first; i < 5; i++) {
    if (i == 3)
      continue;
    add(i);
  }
  printf("%d", total);
}

// CHECK: dormant: 5
// CHECK-NEXT: 6: return; -> (nothing): 7
// CHECK-NEXT: 7: total += v; -> (nothing): 0
// CHECK-NEXT: 14: continue; -> (nothing): 8
// CHECK-NOT: {{.+}}
