// RUN: each-fault %s --models static | FileCheck %s --match-full-lines
#include <cstdio>
#include <vector>
size_t collect() {
  std::vector<int> seen;
  seen.push_back(1);
  return seen.size();
}
int sum() {
  int total = 0;
  total += 2;
  return total;
}
int main() {
  collect(), sum();
  std::printf("%zu %d", collect(), sum());
}

// CHECK: dormant: 1 2
// CHECK-NEXT: 5: insert static: 2 2
// CHECK-NEXT: 10: insert static: 1 4
// CHECK-NOT: {{.+}}
