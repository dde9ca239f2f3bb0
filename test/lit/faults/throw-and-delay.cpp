// RUN: each-fault %s | FileCheck %s --match-full-lines
// FAULTS: faults:
// FAULTS:   - {argument: step.v, model: throw}
// FAULTS:   - {return: step, model: throw, exception: [bad_alloc, out_of_range]}
// FAULTS:   - {call: puts, model: throw, exception: logic_error}
// FAULTS:   - {return: step, model: delay, duration: 300ms}
// FAULTS:   - {call: new}
#include <chrono>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <sys/resource.h>
int step(int v) { return v; }
int main() try {
  rusage before, after;
  getrusage(RUSAGE_THREAD, &before);
  auto start = std::chrono::steady_clock::now();
  int v = step(1);
  getrusage(RUSAGE_THREAD, &after);
  bool late = after.ru_nvcsw > before.ru_nvcsw && std::chrono::steady_clock::now() - start >= std::chrono::milliseconds(300);
  std::puts(late ? "late" : "prompt");
  int *sure = new int(v), *maybe = new (std::nothrow) int;
  std::printf("%d %d", *sure, maybe != nullptr);
} catch (const std::out_of_range &) {
  std::printf("out of range");
} catch (const std::logic_error &e) {
  std::printf("logic: %s", e.what());
} catch (const std::exception &e) {
  std::printf("%s", e.what());
}

// CHECK: dormant: prompt 1 1
// CHECK-NEXT: 13: argument step.v: throw exception runtime_error: injected fault
// CHECK-NEXT: 13: return step: throw exception bad_alloc: std::bad_alloc
// CHECK-NEXT: 13: return step: throw exception out_of_range: out of range
// CHECK-NEXT: 21: call puts: throw exception logic_error: logic: injected fault
// CHECK-NEXT: 13: return step: delay duration 300ms: late 1 1
// CHECK-NEXT: 22: call new: fail errno ENOMEM: prompt std::bad_alloc
// CHECK-NEXT: 22: call new: fail errno ENOMEM: prompt 1 0
// CHECK-NOT: {{.+}}
