#include "FakeProject.h"

#include <gtest/gtest.h>

namespace fire {
namespace {

TEST(Golden, RecordsCoverageOfEachTest) {
  TestSuite Suite = FakeProject({{{1, 2}}, {{2}}}).runGolden();
  ASSERT_EQ(Suite.CoverageBySite.size(), 2U);
  ASSERT_EQ(Suite.CoverageBySite[1].size(), 1U);
  EXPECT_EQ(Suite.CoverageBySite[1][0].TestIndex, 0U);
  ASSERT_EQ(Suite.CoverageBySite[2].size(), 2U);
  EXPECT_EQ(Suite.CoverageBySite[2][1].TestIndex, 1U);
}

TEST(Golden, GivesSlowerTestLargerBudget) {
  Nanoseconds SlowCost = std::chrono::seconds(5);
  TestSuite Suite = FakeProject({{}, {.Cost = SlowCost}}).runGolden();
  EXPECT_LT(Suite.Tests[0].Baseline.Limits.CpuTime, SlowCost);
  EXPECT_GT(Suite.Tests[1].Baseline.Limits.CpuTime, SlowCost);
}

TEST(Golden, ExcludesFlakyTestAndItsCoverage) {
  FakeProject Project({{.CoveredSites = {1}, .FailurePeriod = 3}, {{2}}});
  TestSuite Suite = Project.runGolden();
  ASSERT_EQ(Project.FlakyTests.size(), 1U);
  EXPECT_EQ(Project.FlakyTests[0].TestName, "0");
  ASSERT_EQ(Suite.Tests.size(), 1U);
  EXPECT_EQ(Suite.Tests[0].getName(), "1");
  EXPECT_FALSE(Suite.CoverageBySite.contains(1));
}

TEST(Golden, RejectsTestThatAlwaysFails) {
  try {
    FakeProject({{}, {.FailurePeriod = 1}}).runGolden();
    FAIL() << "expected an Error";
  } catch (const Error &Failure) {
    EXPECT_EQ(Failure.Status, ExitCode::BadTarget);
    EXPECT_TRUE(std::string(Failure.what()).starts_with("test 1 fails"))
        << Failure.what();
  }
}

TEST(Golden, FindsDependencyOnFileOfEarlierTest) {
  TestSuite Suite =
      FakeProject({{}, {.WritesFile = true}, {.NeedsFile = true}}).runGolden();
  EXPECT_EQ(Suite.getRunSequence(1), (std::vector<size_t>{1}));
  EXPECT_EQ(Suite.getRunSequence(2), (std::vector<size_t>{1, 2}));
}

} // namespace
} // namespace fire
