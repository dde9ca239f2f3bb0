#include "experiment/ExperimentRunner.h"
#include "../golden/FakeProject.h"

#include <gtest/gtest.h>
#include <random>

namespace fire {
namespace {

Verdict runMutant(ExperimentRunner &Runner, FakeProject &Project,
                  uint64_t SiteId, const std::string &Hint = "") {
  Site MutantSite;
  Fault Mutant{.Parts = {{&MutantSite, {.SiteId = SiteId}}}};
  return Runner.runExperiment(Project.getExecutor(0), Mutant, Hint)
      .FinalVerdict;
}

TEST(ExperimentRunner, RunsOnlyCoveringTests) {
  FakeProject Project({{{1}}, {{2}}, {{1}}});
  TestSuite Suite = Project.runGolden();
  ExperimentRunner Runner(Suite, true);
  EXPECT_EQ(runMutant(Runner, Project, 3).Result, Outcome::NotReached);
  EXPECT_TRUE(Project.FaultyRuns.empty());
  EXPECT_EQ(runMutant(Runner, Project, 2).Result, Outcome::Masked);
  EXPECT_EQ(Project.FaultyRuns, std::vector<size_t>{1});
}

TEST(ExperimentRunner, RunsCheapestTestFirstUnlessHinted) {
  FakeProject Project({{{1}, {1}, std::chrono::seconds(1)}, {{1}, {1}}});
  TestSuite Suite = Project.runGolden();
  ExperimentRunner Runner(Suite, true);
  EXPECT_EQ(runMutant(Runner, Project, 1).CaughtBy, "1");
  EXPECT_EQ(runMutant(Runner, Project, 1, "0").CaughtBy, "0");
  EXPECT_EQ(Project.FaultyRuns, (std::vector<size_t>{1, 0}));
}

TEST(ExperimentRunner, ReportsTestThatStartsFailingWithoutFault) {
  FakeProject Project({FakeTest{{1}}});
  TestSuite Suite = Project.runGolden();
  ExperimentRunner Runner(Suite, true);
  Project.Tests[0].FailurePeriod = 1;
  EXPECT_THROW(runMutant(Runner, Project, 1), FlakyTest);
}

TEST(ExperimentRunner, MatchesModelWithAndWithoutShortcuts) {
  std::mt19937 Rng(1);
  for (int Iteration = 0; Iteration < 200; ++Iteration) {
    std::vector<FakeTest> Tests(1 + Rng() % 5);
    std::vector ExpectedOutcomes(FakeProject::SiteCount + 1,
                                 Outcome::NotReached);
    bool HasFile = false;
    for (FakeTest &Test : Tests) {
      Test.Cost *= 1 + Rng() % 100;
      Test.NeedsFile = HasFile && Rng() % 2;
      HasFile |= Test.WritesFile = Rng() % 4 == 0;
      for (uint64_t SiteId = 1; SiteId <= FakeProject::SiteCount; ++SiteId) {
        if (Rng() % 3)
          continue;
        Test.CoveredSites.insert(SiteId);
        if (Rng() % 3 == 0) {
          Test.CaughtSites.insert(SiteId);
          ExpectedOutcomes[SiteId] = Outcome::Detected;
        } else if (ExpectedOutcomes[SiteId] == Outcome::NotReached) {
          ExpectedOutcomes[SiteId] = Outcome::Masked;
        }
      }
    }
    FakeProject Project(Tests);
    TestSuite Suite = Project.runGolden();
    for (bool UseShortcuts : {false, true}) {
      ExperimentRunner Runner(Suite, UseShortcuts);
      for (uint64_t SiteId = 1; SiteId <= FakeProject::SiteCount; ++SiteId)
        ASSERT_EQ(runMutant(Runner, Project, SiteId).Result,
                  ExpectedOutcomes[SiteId])
            << "iteration " << Iteration << ", site " << SiteId;
    }
  }
}

} // namespace
} // namespace fire
