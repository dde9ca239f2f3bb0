// RUN: each-fault %s --models drop-throw | FileCheck %s --match-full-lines
#include <cstdio>
int checked(int v) {
  if (v < 0)
    throw v;
  return v;
}
int never() { throw 0; } // Without it there would be no result.
int main() {
  try {
    std::printf("%d", checked(-1));
  } catch (int) {
    std::printf("refused");
  }
}

// CHECK: dormant: refused
// CHECK-NEXT: 5: throw v; -> (nothing): -1
// CHECK-NOT: {{.+}}
