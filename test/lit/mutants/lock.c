// RUN: each-fault %s --models lock -- -fopenmp -pthread | FileCheck %s --match-full-lines
#include "meet.h"
#include <pthread.h>
static void *work(void *result) {
  meet();
  return result;
}
int main(void) {
  pthread_t a, b;
  pthread_create(&a, 0, work, 0);
  pthread_create(&b, 0, work, 0);
  pthread_join(a, 0);
  pthread_join(b, 0);
  report();
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 2; i++)
    meet();
  report();
}

// CHECK: dormant: overlap overlap
// CHECK-NEXT: 4: meet(); return result; -> static pthread_mutex_t needless = PTHREAD_MUTEX_INITIALIZER; pthread_mutex_lock(&needless); meet(); { pthread_mutex_u...: in-turn overlap
// CHECK-NEXT: 17: meet() -> _Pragma("omp critical(needless)") meet(): overlap in-turn
// CHECK-NOT: {{.+}}
