// RUN: each-fault %s --models arithmetic -- -std=c++11 | FileCheck %s --match-full-lines
#include <cstdio>
#include <vector>
template <class It> long distance(It first, It last) { return last - first; }
template <class T> T twice(T v) { return v + v; }
#define EXPECT(e) switch (0) case 0: default: if (!(e)) std::printf("%s", #e)
int main() {
  std::vector<int> v = {1, 2, 3, 4};
  auto middle = std::next(v.begin(), 2);
  std::printf("%ld %d %.1f %d %d ", distance(&v[0], &v[3]), twice(2), twice(0.5), *(middle + 1), int(v.end() - middle));
  EXPECT(v[0] + v[0]);
}
// CHECK: dormant: 3 4 1.0 4 2
// CHECK-NEXT: 4: last - first -> first - last: -3 4 1.0 4 2
// CHECK-NEXT: 5: v + v -> v - v: 3 0 0.0 4 2
// CHECK-NEXT: 10: middle + 1 -> middle - 1: 3 4 1.0 2 2
// CHECK-NEXT: 10: v.end() - middle -> middle - v.end(): 3 4 1.0 4 -2
// CHECK-NEXT: 11: v[0] + v[0] -> v[0] - v[0]: 3 4 1.0 4 2 v[0] - v[0]
// CHECK-NOT: {{.+}}
