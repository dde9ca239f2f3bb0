// A workload whose output varies is refused, with three ways out.
// RUN: project %t %s && cd %t
// RUN: printf 'build: cc -o varying varying.c\nfaults: [{return: answer, model: add, value: [1, 50]}]\n' > base
// DEFINE: %{with} = sh -c '(cat base; echo "workloads: {w: {run: ./varying, $0}}") > fire.yaml'
// RUN: %{with} 'status: 0' && exits 3 fire run 2>&1 | FileCheck %s
// CHECK: workload w varies from run to run
// CHECK-NEXT: line 2
// CHECK-NEXT: - took 1.0
// CHECK-NEXT: + took 1.0
// CHECK: `ignore:`{{.*}}`tolerance:`{{.*}}`check:`
// RUN: %{with} 'ignore: ^took \\d' && fire run && outcomes | FileCheck %s --check-prefix IGNORE
// IGNORE: value 1: w: wrong-output
// IGNORE: value 50: w: wrong-output
// RUN: %{with} 'tolerance: 2%%' && fire run && outcomes | FileCheck %s --check-prefix LOOSE
// RUN: %{with} 'check: grep -q "answer 10" $FIRE_OUTPUT' && fire run && outcomes | FileCheck %s --check-prefix LOOSE
// LOOSE: value 1: w: masked
// LOOSE: value 50: w: wrong-output
#include <stdio.h>
#include <time.h>

int answer(void) { return 100; }

int main(void) {
  struct timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  printf("answer %d\ntook 1.00%09ld\n", answer(), Now.tv_nsec);
}
