// The same cases for each framework. LOG names a file that shows which ran.
#if defined(GOOGLE)
#include <gtest/gtest.h>
#define CASE(Name) TEST(Suite, Name)
#define CHECK EXPECT_TRUE
#elif defined(CATCH)
#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_FAST_COMPILE
#include <catch2/catch.hpp>
#define CASE(Name) TEST_CASE("Suite, " #Name)
#else
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
#define CASE(Name) TEST_CASE("Suite, " #Name)
#endif
#include <cstdio>
#include <cstdlib>

extern "C" int direct(), unchecked(), lazy(), global(), heap(), endless(), ordered(), moded();

static int cached() {
  static int Value = lazy();
  return Value;
}
static int Global = 1, Step, *const Heap = new int(1);

CASE(Bystander) {
  if (FILE *Log = std::fopen(std::getenv("LOG"), "a")) {
    std::fputs("bystander\n", Log);
    std::fclose(Log);
  }
}
CASE(Direct) { CHECK(direct() == 1); }
CASE(Unchecked) { unchecked(); }
CASE(Builds) { cached(); }
CASE(UsesCached) { CHECK(cached() == 1); }
CASE(WritesGlobal) { Global = global(); }
CASE(ReadsGlobal) { CHECK(Global == 1); }
CASE(WritesHeap) { *Heap = heap(); }
CASE(ReadsHeap) { CHECK(*Heap == 1); }
CASE(Endless) {
  while (!endless()) {
  }
}
// This one passes alone too, but checks nothing then.
static bool Strict;
CASE(Tightens) { Strict = std::getenv("STRICT"); }
CASE(Moded) { CHECK((moded() == 1 || !Strict)); }
CASE(First) { Step = std::getenv("ORDERED") ? 1 : 0; }
CASE(Second) {
  ordered();
  CHECK(Step == (std::getenv("ORDERED") ? 1 : 0));
}
