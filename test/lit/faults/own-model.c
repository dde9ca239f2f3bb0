// RUN: each-fault %s | FileCheck %s --match-full-lines
// FAULTS: faults:
// FAULTS:   - {argument: show.m, model: lose_cents, header: lose-cents.h, at: 1}
// FAULTS:   - {return: price, model: lose_cents, header: lose-cents.h}
// FAULTS:   - {attribute: order::total, model: lose_cents, header: lose-cents.h}
#include "money.h"
#include <stdio.h>
struct order { struct money total; };
static void show(struct money m) { printf("%ld.%02d ", m.units, m.cents); }
static struct money price(void) { struct money m = {2, 50}; return m; }
int main(void) {
  struct money m = {1, 25};
  struct order o = {{3, 75}};
  show(m), show(price()), show(o.total);
}

// CHECK: dormant: 1.25 2.50 3.75
// CHECK-NEXT: 9: argument show.m: lose_cents, at hit 1: 1.00 2.50 3.75
// CHECK-NEXT: 10: return price: lose_cents: 1.25 2.00 3.75
// CHECK-NEXT: 8: attribute order::total: lose_cents: 1.25 2.50 3.00
// CHECK-NOT: {{.+}}
