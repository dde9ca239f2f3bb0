// RUN: each-fault %s --models logic | FileCheck %s --match-full-lines
#include <stdio.h>
int main(int argc, char **argv) {
  double hits = argc, total = argv ? 4 : 0;
  printf("%.2f", 2 * hits / total);
}

// CHECK: dormant: 0.50
// CHECK-NEXT: 5: 2 * hits / total -> total / (2 * hits): 2.00
// CHECK-NOT: {{.+}}
