#include "detect/Compare.h"
#include "detect/EValue.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

using namespace fire::detect;
using namespace fire::monitor;

namespace {

/// Simulates a program; the defaults are two busy threads for one second.
struct Model {
  double Seconds = 1, Load = 180, Leak = 0, LeakStart = 0, Noise = 0.02;

  Profile simulateRun(std::mt19937 &Rng, double Slowdown = 1) const {
    std::normal_distribution<double> Normal;
    double Step = Seconds / 20 * Slowdown * std::exp(Noise * Normal(Rng));
    double Memory = 50 + Normal(Rng);
    Profile Run;
    for (int Row = 1; Row <= 20; ++Row) {
      Run[Time].push_back(Row * Step);
      Run[Cpu].push_back(Load + Normal(Rng));
      Run[Rss].push_back(Memory + Leak * std::max(0.0, Row * Step - LeakStart));
    }
    return Run;
  }

  std::vector<Profile> simulateRuns(std::mt19937 &Rng, size_t Count) const {
    std::vector<Profile> Profiles(Count);
    for (Profile &Run : Profiles)
      Run = simulateRun(Rng);
    return Profiles;
  }
};

/// Compares \p A and \p B on a simulated machine whose speed is a random walk.
Verdict compareModels(const Model &A, const Model &B, unsigned Seed,
                      size_t MaxPairs = 500) {
  std::mt19937 Rng(Seed);
  double Slowdown = 1;
  auto MakeVersion = [&](const Model &Program) {
    return Version{[&] {
      Slowdown *= std::exp(std::normal_distribution(0.0, 0.02)(Rng));
      return Program.simulateRun(Rng, Slowdown);
    }};
  };
  Version Old = MakeVersion(A), New = MakeVersion(B);
  return compareVersions(Old, New, {.MaxPairs = MaxPairs, .Seed = Seed});
}

} // namespace

TEST(EValue, RankMeanIsOneOverAllPermutations) {
  std::vector<bool> IsTest{0, 0, 0, 0, 0, 0, 1, 1, 1};
  double Sum = 0, PermutationCount = 0;
  do {
    std::vector<double> Baseline, Test;
    for (size_t I = 0; I < IsTest.size(); ++I)
      (IsTest[I] ? Test : Baseline).push_back(I);
    Sum += computeRankEValue(Baseline, Test, 0);
    ++PermutationCount;
  } while (std::next_permutation(IsTest.begin(), IsTest.end()));
  EXPECT_NEAR(Sum / PermutationCount, 1, 1e-9);
  EXPECT_LT(computeRankEValue(std::vector(30, 5.0), std::vector(30, 5.0), 0),
            1e-3);
}

TEST(EValue, PairedMeanIsAtMostOneOverAllSigns) {
  for (double Margin : {0.0, 0.5, 3.0}) {
    double Sum = 0;
    for (unsigned Signs = 0; Signs < 256; ++Signs) {
      std::vector<double> Differences{1, 9, 0, 2, 0.1, 40, 3, 3};
      for (size_t I = 0; I < 8; ++I)
        Differences[I] *= Signs >> I & 1 ? 1 : -1;
      Sum += computePairedEValue(Differences, Margin);
    }
    EXPECT_LE(Sum / 256, 1 + 1e-9);
    EXPECT_TRUE(Margin > 0 || Sum / 256 > 0.999);
  }
}

TEST(Sequential, BoundsFalseAlarmRate) {
  std::mt19937 Rng(1);
  Model NoisyModel{.Noise = 1};
  int AlarmCount = 0;
  for (int Iteration = 0; Iteration < 400; ++Iteration)
    AlarmCount += *detectSequentially(NoisyModel.simulateRuns(Rng, 30),
                                      NoisyModel.simulateRuns(Rng, 30))
                       .IsAnomaly;
  EXPECT_LE(AlarmCount, 20);
}

TEST(Sequential, ClassifiesDefectKind) {
  std::mt19937 Rng(2);
  for (const auto &[Old, New, Metric, Kind] :
       std::vector<std::tuple<Model, Model, Column, std::string>>{
           {{}, {.Leak = 40}, Rss, "leak"},
           {{}, {.Seconds = 1.8, .Load = 100}, Cpu, "lost parallelism"},
           {{}, {.Seconds = 3, .Load = 60}, Time, "stall"},
           {{.Load = 10}, {.Load = 100}, Cpu, "spin"},
           {{}, {.Seconds = 1.3}, Cpu, "extra work"},
           {{}, {.Seconds = 0.7}, Cpu, "less work"}}) {
    Verdict Result = detectSequentially(Old.simulateRuns(Rng, 30),
                                        New.simulateRuns(Rng, 30));
    ASSERT_EQ(Result.IsAnomaly, true) << Kind;
    EXPECT_LE(Result.RunCount, 3U);
    EXPECT_EQ(Result.Explanation->DefectKind, Kind);
    EXPECT_EQ(Result.Explanation->Metric, Metric) << Kind;
  }
}

TEST(Sequential, ReportsOnsetTime) {
  std::mt19937 Rng(3);
  Verdict Result = detectSequentially(
      Model().simulateRuns(Rng, 30),
      Model{.Leak = 200, .LeakStart = 0.6}.simulateRuns(Rng, 5));
  EXPECT_NEAR(Result.Explanation.value().Onset.value(), 0.6, 0.1);
}

TEST(Sequential, IsUndecidedWithTooFewRuns) {
  std::mt19937 Rng(4);
  for (auto [Baseline, Test] : {std::pair{30, 1}, {1, 30}, {3, 3}})
    EXPECT_EQ(detectSequentially(Model().simulateRuns(Rng, Baseline),
                                 Model().simulateRuns(Rng, Test))
                  .IsAnomaly,
              std::nullopt);
}

TEST(Compare, DetectsChangeDespiteDrift) {
  int DetectedCount = 0, CleanCount = 0;
  for (unsigned Seed = 0; Seed < 100; ++Seed) {
    DetectedCount +=
        compareModels({}, {.Seconds = 1.05}, Seed).IsAnomaly == true;
    CleanCount += compareModels({}, {}, Seed).IsAnomaly == false;
  }
  EXPECT_GE(DetectedCount, 95);
  EXPECT_GE(CleanCount, 95);
}

TEST(Compare, IsUndecidedAtMaxPairs) {
  Verdict Result = compareModels({}, {}, 1, 4);
  EXPECT_EQ(Result.IsAnomaly, std::nullopt);
  EXPECT_EQ(Result.RunCount, 4U);
}

TEST(Compare, EarlierRunsSpeedUpDetectionWithoutFalseAlarms) {
  std::mt19937 Rng(5);
  auto CompareWithHistory = [&](Model Old, Model New) {
    Version Before{[&] { return Old.simulateRun(Rng); },
                   Model().simulateRuns(Rng, 30)};
    Version After{[&] { return New.simulateRun(Rng); }};
    return compareVersions(Before, After, {});
  };
  EXPECT_LE(CompareWithHistory({}, {.Seconds = 2}).RunCount, 3U);
  EXPECT_EQ(CompareWithHistory({.Seconds = 2}, {.Seconds = 2}).IsAnomaly,
            false);
}

TEST(Compare, DetectsDecrease) {
  std::mt19937 Rng(6);
  Version Before{[&] { return Model().simulateRun(Rng); },
                 Model().simulateRuns(Rng, 30)};
  Version After{[&] { return Model{.Seconds = 0.5}.simulateRun(Rng); }};
  Verdict Result = compareVersions(Before, After, {});
  EXPECT_EQ(Result.IsAnomaly, true);
  EXPECT_LE(Result.RunCount, 3U);
}

TEST(Compare, CleanVerdictRequiresEquivalentRunTimeAndCpuTime) {
  for (auto [WallDelta, CpuDelta] : {std::pair{0.6, 0.0}, {0.0, 0.15}}) {
    std::mt19937 Rng(7);
    // The runs alternate between much longer and much shorter than the
    // baseline.
    int RunCount = 0;
    Version Old{[&] { return Model{.Noise = 0}.simulateRun(Rng); }};
    Version New{[&, WallDelta = WallDelta, CpuDelta = CpuDelta] {
      double Sign = ++RunCount % 2 ? 1 : -1, Seconds = 1 + Sign * WallDelta;
      return Model{.Seconds = Seconds,
                   .Load = 180 * (1 + Sign * CpuDelta) / Seconds,
                   .Noise = 0}
          .simulateRun(Rng);
    }};
    EXPECT_EQ(compareVersions(Old, New, {.MaxPairs = 30}).IsAnomaly,
              std::nullopt)
        << WallDelta;
  }
}
