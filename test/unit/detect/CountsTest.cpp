#include "detect/Counts.h"

#include <gtest/gtest.h>
#include <random>

using namespace fire::detect;

namespace {

/// Builds a call chain f0, f1, ..., where function I makes \p Fanout[I] calls
/// per invocation.
Counts makeCallChain(const std::vector<uint64_t> &Fanout) {
  Counts Result;
  uint64_t CallCount = 1;
  for (size_t I = 0; I < Fanout.size(); CallCount *= Fanout[I++])
    Result["f" + std::to_string(I)] = {CallCount, CallCount * Fanout[I],
                                       CallCount, CallCount};
  return Result;
}

TEST(Counts, AttributesChangeToCallerNotCallees) {
  std::mt19937 Rng(1);
  for (int Iteration = 0; Iteration < 200; ++Iteration) {
    std::vector<uint64_t> Fanout(2 + Rng() % 8);
    for (uint64_t &Factor : Fanout)
      Factor = 1 + Rng() % 9;
    std::vector Old(3, makeCallChain(Fanout));
    size_t ChangedIndex = Rng() % Fanout.size();
    Fanout[ChangedIndex] += 1 + Rng() % 5;
    std::vector<CountChange> Changes =
        compareCounts(Old, std::vector(3, makeCallChain(Fanout)));
    ASSERT_FALSE(Changes.empty());
    EXPECT_EQ(Changes[0].Function, "f" + std::to_string(ChangedIndex));
    EXPECT_EQ(Changes[0].Kind, CallsMade);
    for (size_t I = 1; I < Changes.size(); ++I)
      EXPECT_EQ(Changes[I].Kind, Calls);
    EXPECT_TRUE(compareCounts(Old, Old).empty());
  }
}

TEST(Counts, IgnoresVariationBetweenRuns) {
  auto MakeLockCounts = [](uint64_t LockCount) {
    return Counts{{"f", {1, 0, 0, 0, LockCount}}};
  };
  std::vector Old{MakeLockCounts(1000), MakeLockCounts(1500),
                  MakeLockCounts(1200)};
  std::vector New{MakeLockCounts(1900), MakeLockCounts(1600),
                  MakeLockCounts(2100)};
  EXPECT_TRUE(compareCounts(Old, New).empty());
  EXPECT_FALSE(compareTotals(Old, New, 0.05));
  std::vector ConstantCounts(3, MakeLockCounts(10000));
  EXPECT_FALSE(compareTotals(ConstantCounts,
                             std::vector(3, MakeLockCounts(10400)), 0.05));
  EXPECT_TRUE(compareTotals(ConstantCounts,
                            std::vector(3, MakeLockCounts(10600)), 0.05));
}

TEST(Counts, ClassifiesChangedTotals) {
  auto MakeAllocationCounts = [](uint64_t AllocationCount,
                                 uint64_t ReleaseCount) {
    return std::vector(3, Counts{{"f", {1, 0, AllocationCount, ReleaseCount}}});
  };
  auto GetDefectKind = [](const auto &Old, const auto &New) {
    return compareTotals(Old, New, 0.05).value_or(Diagnosis()).DefectKind;
  };
  EXPECT_EQ(GetDefectKind(MakeAllocationCounts(500, 500),
                          MakeAllocationCounts(500, 400)),
            "leak");
  EXPECT_EQ(GetDefectKind(MakeAllocationCounts(500, 500),
                          MakeAllocationCounts(500, 401)),
            "");
  EXPECT_EQ(GetDefectKind(MakeAllocationCounts(500, 400),
                          MakeAllocationCounts(500, 500)),
            "less memory");
  EXPECT_EQ(GetDefectKind(MakeAllocationCounts(500, 500),
                          MakeAllocationCounts(700, 700)),
            "extra work");
}

TEST(Counts, RanksCausesByRelativeAndAbsoluteChange) {
  auto MakeCallCounts = [](uint64_t StableCallCount, uint64_t LowCallCount,
                           uint64_t HighCallCount, uint64_t NewCalls) {
    return std::vector(3, Counts{{"slight", {1, StableCallCount}},
                                 {"few", {1, LowCallCount}},
                                 {"many", {1, HighCallCount}},
                                 {"new", {NewCalls, NewCalls}}});
  };
  std::vector<std::string> Names;
  for (const CountChange &Change :
       compareCounts(MakeCallCounts(100000, 2, 2000, 0),
                     MakeCallCounts(100500, 4, 4000, 9)))
    Names.push_back(Change.Function + ' ' + getCounterName(Change.Kind));
  EXPECT_EQ(Names, (std::vector<std::string>{"many calls made",
                                             "few calls made", "new calls"}));
}

} // namespace
