// `at: each` fails every hit in turn, and a hot site is not taken for a hang.
// RUN: project %t %s && cd %t
// RUN: grep '^// YAML ' %s | cut -c9- > fire.yaml
// RUN: fire run && outcomes > %t.out && FileCheck %s < %t.out
// CHECK: hot: {{.*}} masked
// CHECK-NEXT: at hit 1: w: masked
// CHECK-NEXT: at hit 2: w: wrong-output
// CHECK-NEXT: at hit 3: w: detected
// CHECK-NOT: at hit
// RUN: fire replay $(grep 'at hit 3' %t.out | awk '{print $NF}') | grep 'detected: exit status 7'

// YAML build: cc -O2 -o sweep sweep.c
// YAML workloads: {w: ./sweep}
// YAML faults:
// YAML   - {return: step, model: set, value: 0, when: transient, at: each}
// YAML   - {return: hot, model: add, value: 2}
#include <stdio.h>

static int hot(int Value) { return Value * 2; }
int step(void) { return 1; }

int main(void) {
  int Odd = 0;
  for (int I = 0; I < 10000000; ++I)
    Odd |= hot(I) & 1;
  step();
  printf("%d %d\n", Odd, step());
  return step() ? 0 : 7;
}
