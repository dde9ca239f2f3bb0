// Files included inside a namespace, a class and a function, code after #line,
// functions made by macros, and macros named like a library's own words.
#define value 1
#define type 2
#define T 3
#include "first.h"
#undef value
#undef type
#undef T
#include <cstdio>

namespace outer {
#include "functions.inc"
}

struct Gauge {
#include "members.inc"
};

#define GETTER(name, result) static int name(int v) { return result; }
#define TEST(name) static void name(); static void (*name##_entry)() = name; static void name()
#define RUN(block) do block while (0)
#define TWICE(call) call, call
GETTER(plus, v + 1)
GETTER(minus, v - 1)

TEST(shows) {
  int total = 0;
  RUN({ total += 2; if (total > 1) total *= 3; });
  TWICE([&] { total -= 1; }());
#include "statements.inc"
  std::printf("%d %d\n", total, __LINE__);
}

#line 500 "grammar.y"
static int generated(int v) {
  if (v > 1)
#line 700 "grammar.y"
    return v + __LINE__;
  return __LINE__;
}

int main() {
  shows_entry();
  std::printf("%d %d %d %d %d\n", first(1), outer::half(8), Gauge().read(), plus(1), minus(1));
  std::printf("%d %d %s %d\n", generated(1), generated(2), __FILE__, __LINE__);
}
