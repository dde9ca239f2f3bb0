// RUN: each-fault %s | FileCheck %s --match-full-lines
// FAULTS: faults:
// FAULTS:   - {return: whole, model: bit-flip, bit: [1, 7]}
// FAULTS:   - {return: whole, model: stuck-at, bit: 2}
// FAULTS:   - {return: whole, model: set, value: -128}
// FAULTS:   - {return: [whole, real], model: add, value: 120}
// FAULTS:   - {return: [whole, real], model: scale, factor: 20}
// FAULTS:   - {return: [whole, real], model: [negate, stale, boundary]}
// FAULTS:   - {return: [size, truth, level], model: boundary}
// FAULTS:   - {return: real, model: [nan, infinity], sign: each}
// FAULTS:   - {return: text, model: null}
#include <stdio.h>
enum level { LOW = 2, HIGH = 5 };
static signed char whole(int v) { return v; }
static float real(float v) { return v; }
static unsigned short size(void) { return 9; }
static _Bool truth(void) { return 1; }
static enum level level(void) { return HIGH; }
static const char *text(void) { return ""; }
int main(void) {
  for (int i = 0; i < 2; i++)
    printf("%d %g ", whole(4 + 6 * i), real(0.5f + i));
  printf("%d %d %d %d", size(), truth(), level(), !!text());
}

// CHECK: dormant: 4 0.5 10 1.5 9 1 5 1
// CHECK-NEXT: 14: return whole: bit-flip bit 1: 6 0.5 8 1.5 9 1 5 1
// CHECK-NEXT: 14: return whole: bit-flip bit 7: -124 0.5 -118 1.5 9 1 5 1
// CHECK-NEXT: 14: return whole: stuck-at bit 2 value 0: 0 0.5 10 1.5 9 1 5 1
// CHECK-NEXT: 14: return whole: stuck-at bit 2 value 1: 4 0.5 14 1.5 9 1 5 1
// CHECK-NEXT: 14: return whole: set value -128: -128 0.5 -128 1.5 9 1 5 1
// CHECK-NEXT: 14: return whole: add value 120: 124 0.5 -126 1.5 9 1 5 1
// CHECK-NEXT: 15: return real: add value 120: 4 120.5 10 121.5 9 1 5 1
// CHECK-NEXT: 14: return whole: scale factor 20: 80 0.5 127 1.5 9 1 5 1
// CHECK-NEXT: 15: return real: scale factor 20: 4 10 10 30 9 1 5 1
// CHECK-NEXT: 14: return whole: negate: -4 0.5 -10 1.5 9 1 5 1
// CHECK-NEXT: 15: return real: negate: 4 -0.5 10 -1.5 9 1 5 1
// CHECK-NEXT: 14: return whole: stale: 4 0.5 4 1.5 9 1 5 1
// CHECK-NEXT: 15: return real: stale: 4 0.5 10 0.5 9 1 5 1
// CHECK-NEXT: 14: return whole: boundary value min: -128 0.5 -128 1.5 9 1 5 1
// CHECK-NEXT: 14: return whole: boundary value max: 127 0.5 127 1.5 9 1 5 1
// CHECK-NEXT: 14: return whole: boundary value zero: 0 0.5 0 1.5 9 1 5 1
// CHECK-NEXT: 14: return whole: boundary value one: 1 0.5 1 1.5 9 1 5 1
// CHECK-NEXT: 14: return whole: boundary value minus-one: -1 0.5 -1 1.5 9 1 5 1
// CHECK-NEXT: 15: return real: boundary value min: 4 -3.40282e+38 10 -3.40282e+38 9 1 5 1
// CHECK-NEXT: 15: return real: boundary value max: 4 3.40282e+38 10 3.40282e+38 9 1 5 1
// CHECK-NEXT: 15: return real: boundary value zero: 4 0 10 0 9 1 5 1
// CHECK-NEXT: 15: return real: boundary value one: 4 1 10 1 9 1 5 1
// CHECK-NEXT: 15: return real: boundary value minus-one: 4 -1 10 -1 9 1 5 1
// CHECK-NEXT: 16: return size: boundary value min: 4 0.5 10 1.5 0 1 5 1
// CHECK-NEXT: 16: return size: boundary value max: 4 0.5 10 1.5 65535 1 5 1
// CHECK-NEXT: 16: return size: boundary value one: 4 0.5 10 1.5 1 1 5 1
// CHECK-NEXT: 17: return truth: boundary value min: 4 0.5 10 1.5 9 0 5 1
// CHECK-NEXT: 17: return truth: boundary value max: 4 0.5 10 1.5 9 1 5 1
// CHECK-NEXT: 18: return level: boundary value min: 4 0.5 10 1.5 9 1 2 1
// CHECK-NEXT: 18: return level: boundary value max: 4 0.5 10 1.5 9 1 5 1
// CHECK-NEXT: 18: return level: boundary value zero: 4 0.5 10 1.5 9 1 0 1
// CHECK-NEXT: 18: return level: boundary value one: 4 0.5 10 1.5 9 1 1 1
// CHECK-NEXT: 18: return level: boundary value minus-one: 4 0.5 10 1.5 9 1 -1 1
// CHECK-NEXT: 18: return level: boundary value above: 4 0.5 10 1.5 9 1 6 1
// CHECK-NEXT: 15: return real: nan: 4 nan 10 nan 9 1 5 1
// CHECK-NEXT: 15: return real: infinity sign positive: 4 inf 10 inf 9 1 5 1
// CHECK-NEXT: 15: return real: infinity sign negative: 4 -inf 10 -inf 9 1 5 1
// CHECK-NEXT: 19: return text: null: 4 0.5 10 1.5 9 1 5 0
// CHECK-NOT: {{.+}}
