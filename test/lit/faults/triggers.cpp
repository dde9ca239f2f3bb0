// RUN: each-fault %s -- -pthread | FileCheck %s --match-full-lines
// FAULTS: faults:
// FAULTS:   - {return: Lamp::lit, model: negate, when: permanent}
// FAULTS:   - {return: Lamp::lit, model: negate, when: transient}
// FAULTS:   - {return: Lamp::lit, model: negate, when: transient, at: 3, count: 2}
// FAULTS:   - {return: Lamp::lit, model: negate, when: intermittent, every: 4}
// FAULTS:   - {return: Lamp::lit, model: negate, every: 5, burst: 2}
// FAULTS:   - {return: Lamp::lit, model: negate, object: 2}
// FAULTS:   - {return: Lamp::lit, model: negate, thread: 2}
// FAULTS:   - {return: Lamp::lit, model: negate, caller: inspect}
// FAULTS:   - {code: Lamp::lit, model: constant, at: 2}
// FAULTS:   - combine:
// FAULTS:       - {return: Lamp::lit, model: negate, at: 1}
// FAULTS:       - {argument: show.off, model: set, value: 95}
#include <cstdio>
#include <thread>
struct Lamp {
  bool lit() const { return false; }
};
static Lamp first, second;
static void show(const Lamp &lamp, char off = '.') {
  for (int i = 0; i < 3; ++i)
    std::putchar(lamp.lit() ? '*' : off);
}
static void inspect() { show(first); }
int main() {
  show(first);
  show(second);
  inspect();
  std::thread([] { show(first); }).join();
  show(first);
}

// CHECK: dormant: ...............
// CHECK-NEXT: 18: return Lamp::lit: negate: ***************
// CHECK-NEXT: 18: return Lamp::lit: negate, at hit 1: *..............
// CHECK-NEXT: 18: return Lamp::lit: negate, at hit 3, for 2 hits: ..**...........
// CHECK-NEXT: 18: return Lamp::lit: negate, every 4 hits: ...*...*...*...
// CHECK-NEXT: 18: return Lamp::lit: negate, every 5 hits, for 2 hits: ....**...**...*
// CHECK-NEXT: 18: return Lamp::lit: negate, on object 2: ...***.........
// CHECK-NEXT: 18: return Lamp::lit: negate, in thread 2: .........***...
// CHECK-NEXT: 18: return Lamp::lit: negate, beneath inspect: ......***......
// CHECK-NEXT: 18: false -> true, at hit 2: .*.............
// CHECK-NEXT: 18: return Lamp::lit: negate, at hit 1; and argument show.off: set value 95: *______________
// CHECK-NOT: {{.+}}
