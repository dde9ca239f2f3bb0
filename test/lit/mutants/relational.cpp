// RUN: each-fault %s --models relational -- -std=c++17 | FileCheck %s --match-full-lines
#include <cstdio>
#include <string>
bool less(int a, int b) { return a < b; }
bool same(const std::string &a, const std::string &b) { return a == b; }
template <class T> bool atLeast(T a, T b) { return a >= b; }
static_assert(1 < 2);
int main() {
  std::printf("%d %d %d %d", less(1, 2), less(2, 2), same("a", "a"), atLeast(2, 2));
}

// CHECK: dormant: 1 0 1 1
// CHECK-NEXT: 4: a < b -> a <= b: 1 1 1 1
// CHECK-NEXT: 4: a < b -> a >= b: 0 1 1 1
// CHECK-NEXT: 5: a == b -> !(a == b): 1 0 0 1
// CHECK-NEXT: 6: a >= b -> !(a >= b): 1 0 1 0
// CHECK-NEXT: 6: a >= b -> a > b: 1 0 1 0
// CHECK-NOT: {{.+}}
