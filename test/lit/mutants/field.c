// RUN: each-fault %s --models field | FileCheck %s --match-full-lines
// FAULTS: faults: [{code: price, model: field}]
#include <stdio.h>
static int rate, fee, count;
static int scale(int v) { return v * 10; }
static void note(void) { count++; }
static int price(int amount, int member) {
  int bonus = 3; // undefined
  rate = 2;
  fee = amount;
  note();
  if (amount > 9 && member)
    bonus++;
  if (amount > 1 || member)
    fee++;
  else
    fee--;
  return bonus + scale(amount) + scale(amount + 1);
}
int main(void) {
  int result = price(5, 0);
  printf("%d %d %d %d", result, rate, fee, count);
  printf(" %d", price(10, 0) + price(5, 1) + 2 * price(10, 1));
  price(0, 1);
  printf(" %d", fee);
}

// CHECK: dormant: 113 2 6 1 754 1
// CHECK-NEXT: 8: bonus = 3 -> bonus: 195 2 6 1 1082 1
// CHECK-NEXT: 9: rate = 2; fee = amount; note(); -> (nothing): 113 0 1 0 754 5
// CHECK-NEXT: 9: rate = 2; -> (nothing): 113 0 6 1 754 1
// CHECK-NEXT: 9: rate = 2 -> rate = 125: 113 125 6 1 754 1
// CHECK-NEXT: 10: fee = amount; -> (nothing): 113 2 1 1 754 5
// CHECK-NEXT: 11: note(); -> (nothing): 113 2 6 0 754 1
// CHECK-NEXT: 12: if (amount > 9 && member) -> (nothing): 114 2 6 1 756 1
// CHECK-NEXT: 12: if (amount > 9 && member) bonus++; -> (nothing): 113 2 6 1 752 1
// CHECK-NEXT: 12: amount > 9 && member -> amount > 9: 113 2 6 1 755 1
// CHECK-NEXT: 12: amount > 9 && member -> member: 113 2 6 1 755 1
// CHECK-NEXT: 14: if (amount > 1 || member) fee++; else -> (nothing): 113 2 4 1 754 -1
// CHECK-NEXT: 14: amount > 1 || member -> amount > 1: 113 2 6 1 754 -1
// CHECK-NEXT: 14: amount > 1 || member -> member: 113 2 4 1 754 1
// CHECK-NEXT: 18: scale(amount) -> 42: 105 2 6 1 572 1
// CHECK-NEXT: 18: scale(amount) -> scale(member): 63 2 6 1 434 1
// CHECK-NEXT: 18: scale(amount + 1) -> 42: 95 2 6 1 532 1
// CHECK-NEXT: 18: amount + 1 -> amount: 103 2 6 1 714 1
// CHECK-NOT: {{.+}}
