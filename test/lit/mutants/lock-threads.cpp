// RUN: each-fault %s --models lock -- -std=c++17 -pthread | FileCheck %s --match-full-lines
#include "meet.h"
#include <thread>
int main() {
  auto work = [] { meet(); };
  std::thread a(work), b(work);
  a.join();
  b.join();
  report();
}

// CHECK: dormant: overlap
// CHECK-NEXT: 5: insert static std::mutex needless; std::lock_guard<std::mutex> held(needless);: in-turn
// CHECK-NOT: {{.+}}
