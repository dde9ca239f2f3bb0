// RUN: each-fault %s --models drop-call | FileCheck %s --match-full-lines
#include <stdlib.h>
#include <unistd.h>
static int calls;
static int next(void) { return ++calls; }
int main(void) {
  next();
  exit(next());
}

// CHECK: dormant: (status 2)
// CHECK-NEXT: 7: next(); -> (nothing): (status 1)
// CHECK-NEXT: 8: next() -> 42: (status 42)
// CHECK-NOT: {{.+}}
