// RUN: each-fault %s --models condition | FileCheck %s --match-full-lines
#include <cstdio>
#include <memory>
int main(int argc, char **) {
  auto held = std::make_unique<int>();
  if (held)
    std::printf("held");
  if (argc > 0) // `relational` has this one.
    std::printf(argc ? " some" : " none");
}

// CHECK: dormant: held some
// CHECK-NEXT: 6: held -> !(held): some
// CHECK-NEXT: 9: argc -> !(argc): held none
// CHECK-NOT: {{.+}}
