// RUN: each-fault %s --models constant | FileCheck %s --match-full-lines
#include <cstdio>
int main(int argc, char **) {
  int count = argc;
  char sized[3] = "ab";
  std::printf("%d %d %u %.1f %d %zu", count, 7, 1u, 2.5, true, sizeof sized);
}

// CHECK: dormant: 1 7 1 2.5 1 3
// CHECK-NEXT: 4: argc -> 42: 42 7 1 2.5 1 3
// CHECK-NEXT: 6: 7 -> 8: 1 8 1 2.5 1 3
// CHECK-NEXT: 6: 1u -> 0u: 1 7 0 2.5 1 3
// CHECK-NEXT: 6: 2.5 -> 0.0: 1 7 1 0.0 1 3
// CHECK-NEXT: 6: true -> false: 1 7 1 2.5 0 3
// CHECK-NOT: {{.+}}
