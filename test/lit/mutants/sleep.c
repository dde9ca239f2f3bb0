// RUN: each-fault %s --models sleep -- -D_GNU_SOURCE | FileCheck %s --match-full-lines
#include <stdio.h>
#include <time.h>
#include <sys/resource.h>
// FAULTS: faults: [{code: work, model: sleep}]
static void work(void) {
  for (int i = 0; i < 3; i++)
    putchar('.');
}
int main(void) {
  struct rusage before, after;
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  getrusage(RUSAGE_THREAD, &before);
  work();
  getrusage(RUSAGE_THREAD, &after);
  clock_gettime(CLOCK_MONOTONIC, &end);
  long pauses = after.ru_nvcsw - before.ru_nvcsw;
  double seconds = end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) / 1e9;
  printf(" %s", pauses >= 3 && seconds >= 0.3 ? "three pauses" : pauses && seconds >= 0.1 ? "a pause" : "none");
}

// CHECK: dormant: ... none
// CHECK-NEXT: 6: { -> { usleep(100000);: ... a pause
// CHECK-NEXT: 8: putchar('.'); -> { usleep(100000); putchar('.'); }: ... three pauses
// CHECK-NOT: {{.+}}
