// RUN: each-fault %s | FileCheck %s --match-full-lines
// FAULTS: faults:
// FAULTS:   - {return: zero, model: multi-bit-flip, bits: 3}
// FAULTS:   - {return: [zero, level], model: random}
#include <stdio.h>
enum level { LOW = 2, HIGH = 5 };
static unsigned zero(void) { return 0; }
static enum level level(void) { return LOW; }
int main(void) {
  unsigned bits = 0, counts = 0, levels = 0;
  for (int i = 0; i < 500; i++) {
    unsigned value = zero();
    bits |= value;
    counts |= 1u << __builtin_popcount(value);
    levels |= 1u << level();
  }
  printf("bits %x, count %d, levels %x", bits, counts & (counts - 1) ? -1 : __builtin_ctz(counts), levels);
}

// CHECK: dormant: bits 0, count 0, levels 4
// CHECK-NEXT: 7: return zero: multi-bit-flip bits 3: bits ffffffff, count 3, levels 4
// CHECK-NEXT: 7: return zero: random: bits ffffffff, count -1, levels 4
// CHECK-NEXT: 8: return level: random: bits 0, count 0, levels 3c
// CHECK-NOT: {{.+}}
