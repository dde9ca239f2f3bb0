// RUN: each-fault %s --models return-value -- -std=c++17 | FileCheck %s --match-full-lines
#include <cstdio>
#include <optional>
#include <string>
enum class Light { Red, Green };
long twice(long v) { return v * 2; }
bool any(int v) { return v; }
const char *same(const char *p) { return p; }
Light light() { return Light::Red; }
std::string name() { std::string s = "ada"; return s; }
std::optional<int> maybe(int v) { return v; }
int main() {
  std::printf("%ld %d %d %d [%s] %d", twice(4), any(1), same("") != nullptr, int(light()),
              name().c_str(), maybe(3).value_or(-1));
}

// CHECK: dormant: 8 1 1 0 [ada] 3
// CHECK-NEXT: 6: return v * 2 -> return 0L: 0 1 1 0 [ada] 3
// CHECK-NEXT: 7: return v -> return !(v): 8 0 1 0 [ada] 3
// CHECK-NEXT: 8: return p -> return nullptr: 8 1 0 0 [ada] 3
// CHECK-NEXT: 9: return Light::Red -> return ::Light::Green: 8 1 1 1 [ada] 3
// CHECK-NEXT: 10: return s -> return {}: 8 1 1 0 [] 3
// CHECK-NEXT: 11: return v -> return {}: 8 1 1 0 [ada] -1
// CHECK-NOT: {{.+}}
