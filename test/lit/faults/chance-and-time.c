// RUN: each-fault %s | FileCheck %s --match-full-lines
// FAULTS: faults:
// FAULTS:   - {return: drawn, model: add, probability: 0.25}
// FAULTS:   - {return: timed, model: add, from: 1s}
// FAULTS:   - {return: timed, model: add, until: 1s}
// FAULTS:   - {return: timed, model: add, from: 1h, until: 2h}
// FAULTS:   - {return: timed, model: add, until: 1h}
#include <stdio.h>
#include <unistd.h>
static int drawn(void) { return 0; }
static int timed(void) { return 0; }
int main(void) {
  int hits = 0;
  for (int i = 0; i < 100000; i++)
    hits += drawn();
  usleep(1000000);
  printf("%d%%, late %d", (hits + 500) / 1000, timed());
}

// CHECK: dormant: 0%, late 0
// CHECK-NEXT: 10: return drawn: add value 1, with probability 0.25: 25%, late 0
// CHECK-NEXT: 11: return timed: add value 1, from 1 s: 0%, late 1
// CHECK-NEXT: 11: return timed: add value 1, until 1 s: 0%, late 0
// CHECK-NEXT: 11: return timed: add value 1, from 3600 s, until 7200 s: 0%, late 0
// CHECK-NEXT: 11: return timed: add value 1, until 3600 s: 0%, late 1
// CHECK-NOT: {{.+}}
