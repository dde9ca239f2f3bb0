#include "results/Results.h"

#include <algorithm>
#include <gtest/gtest.h>
#include <random>

namespace fire {
namespace {

Results makeResults(const std::vector<Outcome> &Outcomes) {
  Results Campaign{.PlannedCount = Outcomes.size()};
  for (Outcome Result : Outcomes)
    Campaign.Experiments.push_back({.Kind = "code", .FinalVerdict = {Result}});
  return Campaign;
}

TEST(Summary, ExcludesErrorsFromBothScores) {
  Summary Totals = summarizeResults(
      makeResults({Outcome::Anomaly, Outcome::Exhausted, Outcome::Masked,
                   Outcome::NotReached, Outcome::NotReached, Outcome::Error}));
  EXPECT_DOUBLE_EQ(Totals.Score->Percent, 40);
  EXPECT_NEAR(Totals.ReachedScore->Percent, 66.67, 0.01);
  EXPECT_FALSE(summarizeResults(makeResults({Outcome::Error})).Score);
}

TEST(Rate, IntervalHasZeroWidthForFullPopulation) {
  Rate Estimate = estimateRate(3, 10, 1);
  EXPECT_DOUBLE_EQ(Estimate.Low, 30);
  EXPECT_DOUBLE_EQ(Estimate.High, 30);
}

TEST(Rate, IntervalHas95PercentCoverage) {
  std::mt19937 Rng(1);
  std::vector<int> Population(500);
  std::fill_n(Population.begin(), 350, 1);
  int CoveredCount = 0;
  for (int Iteration = 0; Iteration < 1000; ++Iteration) {
    std::ranges::shuffle(Population, Rng);
    Rate Estimate = estimateRate(
        std::count(Population.begin(), Population.begin() + 250, 1), 250, 0.5);
    CoveredCount += Estimate.Low <= 70 && 70 <= Estimate.High;
  }
  EXPECT_NEAR(CoveredCount, 950, 25);
}

} // namespace
} // namespace fire
