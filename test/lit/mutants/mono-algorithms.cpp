// RUN: each-fault %s --models mono -- -std=c++17 | FileCheck %s --match-full-lines
// Stands in for <execution>, which needs a library of threads to link.
namespace std {
namespace execution {
struct sequenced_policy {} seq;
struct parallel_policy {} par;
} // namespace execution
const char *sort(execution::sequenced_policy) { return "sequenced"; }
const char *sort(execution::parallel_policy) { return "parallel"; }
struct thread {
  static unsigned hardware_concurrency() { return 8; }
};
} // namespace std
extern "C" int printf(const char *, ...);
int main() { printf("%s %u", std::sort(std::execution::par), std::thread::hardware_concurrency()); }

// CHECK: dormant: parallel 8
// CHECK-NEXT: 15: std::sort(std::execution::par) -> std::sort(std::execution::seq): sequenced 8
// CHECK-NEXT: 15: std::thread::hardware_concurrency() -> 1u: parallel 1
// CHECK-NOT: {{.+}}
