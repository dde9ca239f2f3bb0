// A mutant that is much slower than the golden run, but ends, survives. One whose state repeats is a hang.
// RUN: project %t %s && cd %t && fire run --models relational --build 'cc time-limit.c -o unit' --tests ./unit
// RUN: outcomes | FileCheck %s
// CHECK-DAG: size > 8{{.*}}masked
// CHECK-DAG: count >= 0{{.*}}hang
#include <time.h>

static int is_cached(int size) { return size >= 8; }

static int has_work(int count) { return count > 0; }

int main(void) {
  if (!is_cached(8))
    while (clock() < CLOCKS_PER_SEC / 2) { // fire: skip
    }
  while (has_work(0)) {
  }
}
