// RUN: each-fault %s --models swap | FileCheck %s --match-full-lines
#include <stdio.h>
struct size { int width, height; };
static int minus(int a, int b) { return a - b; }
int main(int argc, char **argv) {
  int wide = argv ? 4 : 0;
  struct size s = {wide, argc};
  printf("%d", minus(wide, argc));
  printf(" %d", s.width);
}

// CHECK: dormant: 3 4
// CHECK-NEXT: 7: {wide, argc} -> {argc, wide}: 3 1
// CHECK-NEXT: 8: minus(wide, argc) -> minus(argc, wide): -3 4
// CHECK-NOT: {{.+}}
