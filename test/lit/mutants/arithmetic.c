// RUN: each-fault %s --models arithmetic | FileCheck %s --match-full-lines
#include <stdio.h>
#define TWICE(x) x + x
#define SHOW(x) printf(" %s=%d", #x, x)
int main(int argc, char **argv) {
  int a = argc ? 12 : 0, b = argv ? 4 : 0;
  const char *text = &"abcdef"[2], *end = &text[3];
  printf("%d %d %d %d %d", a + b, a - b, a * b, a / b, a % 5);
  printf(" %c %d", *(text + 1), (int)(end - text));
  printf(" %d", TWICE(a - b));
  SHOW(a*b);
}

// CHECK: dormant: 16 8 48 3 2 d 3 16 a*b=48
// CHECK-NEXT: 8: a + b -> a - b: 8 8 48 3 2 d 3 16 a*b=48
// CHECK-NEXT: 8: a - b -> a + b: 16 16 48 3 2 d 3 16 a*b=48
// CHECK-NEXT: 8: a * b -> a / b: 16 8 3 3 2 d 3 16 a*b=48
// CHECK-NEXT: 8: a / b -> a * b: 16 8 48 48 2 d 3 16 a*b=48
// CHECK-NEXT: 8: a % 5 -> a / 5: 16 8 48 3 2 d 3 16 a*b=48
// CHECK-NEXT: 9: text + 1 -> text - 1: 16 8 48 3 2 b 3 16 a*b=48
// CHECK-NEXT: 9: end - text -> text - end: 16 8 48 3 2 d -3 16 a*b=48
// CHECK-NEXT: 10: TWICE(a - b) -> TWICE(a + b): 16 8 48 3 2 d 3 32 a*b=48
// CHECK-NEXT: 11: a*b -> a/b: 16 8 48 3 2 d 3 16 a/b=3
// CHECK-NOT: {{.+}}
