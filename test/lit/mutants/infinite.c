// RUN: each-fault %s --models infinite | FileCheck %s --match-full-lines
#include <stdio.h>
static volatile unsigned ticks;
int main(void) {
  for (int i = 0; i < 2; i++) // hangs
    ticks++;
  while (ticks < 5) // hangs
    ticks++;
  printf("%u", ticks);
}

// CHECK: dormant: 5
// CHECK-NEXT: 5: i++ -> (nothing): hang
// CHECK-NEXT: 7: ticks < 5 -> 1: hang
// CHECK-NOT: {{.+}}
