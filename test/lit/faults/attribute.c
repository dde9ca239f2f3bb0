// RUN: each-fault %s | FileCheck %s --match-full-lines
// FAULTS: faults:
// FAULTS:   - {attribute: link::next, model: "null", at: 2}
// FAULTS:   - {attribute: link::weight, model: negate, at: 1, store: true}
#include <stdio.h>
typedef struct link { struct link *next; double weight; } link;
int main(void) {
  link c = {0, 3}, b = {&c, 2}, a = {&b, 1};
  for (int round = 0; round < 2; round++)
    for (const link *at = &a; at; at = at->next)
      printf("%g ", at->weight);
}

// CHECK: dormant: 1 2 3 1 2 3
// CHECK-NEXT: 6: attribute link::next: null, at hit 2: 1 2 1 2 3
// CHECK-NEXT: 6: attribute link::weight: negate, stored, at hit 1: -1 2 3 -1 2 3
// CHECK-NOT: {{.+}}
