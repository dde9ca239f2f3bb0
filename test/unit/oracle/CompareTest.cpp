#include "oracle/Compare.h"

#include <gtest/gtest.h>
#include <random>

namespace fire {
namespace {

TEST(Compare, AcceptsNumbersWithinTolerance) {
  EXPECT_EQ(
      compareText("x  9.99 y\n", "x 10.01 y\n", {.AbsoluteTolerance = 0.1}),
      "");
  EXPECT_EQ(compareText("1e6", "1000500", {.RelativeTolerance = 0.001}), "");
  EXPECT_NE(compareText("1.0", "1.2", {.AbsoluteTolerance = 0.1}), "");
  EXPECT_NE(compareText("1.0", "-1.0", {.AbsoluteTolerance = 0.1}), "");
  EXPECT_NE(compareText("1.0", "nan", {.AbsoluteTolerance = 0.1}), "");
  EXPECT_NE(compareText("1.0 a", "1.0 b", {.AbsoluteTolerance = 0.1}), "");
}

TEST(Compare, DetectsEverySingleByteChange) {
  std::mt19937 Rng(1);
  for (int Iteration = 0; Iteration < 2000; ++Iteration) {
    std::string Golden(Rng() % 20 + 1, 0);
    for (char &C : Golden)
      C = "a1 \n\r\0"[Rng() % 6];
    std::string Changed = Golden;
    if (Iteration % 2)
      Changed[Rng() % Golden.size()] ^= 1;
    else
      Changed.erase(Rng() % Golden.size(), 1);
    EXPECT_NE(compareText(Golden, Changed, {}), "");
  }
}

} // namespace
} // namespace fire
