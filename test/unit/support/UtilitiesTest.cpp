#include "support/Environment.h"
#include "support/Error.h"
#include "support/Glob.h"
#include "support/Parallel.h"
#include "support/ProcFile.h"

#include <algorithm>
#include <atomic>
#include <gtest/gtest.h>

namespace fire {
namespace {

using StringList = std::vector<std::string>;

TEST(Environment, AppliesChangesInOrder) {
  EnvironmentMap Variables{{"A", "1"}, {"AB", "2"}, {"C", "3"}};
  applyEnvironmentChanges(Variables, {"A", "C=x=y", "D=4", "D", "E="});
  EXPECT_EQ(formatEnvironment(Variables), (StringList{"AB=2", "C=x=y", "E="}));
}

TEST(Glob, MatchesFilesAndParentDirectories) {
  for (const char *Glob :
       {".", "src", "src/*", "*.c", "src/**/*.c", "**/src/**/a.c"})
    EXPECT_TRUE(matchesPath(Glob, "src/a.c")) << Glob;
  for (const char *Glob : {"sr", "a.c", "src/*/a.c", "*.h"})
    EXPECT_FALSE(matchesPath(Glob, "src/a.c")) << Glob;
  EXPECT_TRUE(matchesPath("lib[1]", "lib[1]/a.c"));
}

TEST(Parallel, VisitsEachIndexOnce) {
  for (size_t WorkerCount = 0; WorkerCount < 5; ++WorkerCount) {
    std::vector<std::atomic<int>> VisitCounts(100);
    runParallel(VisitCounts.size(), WorkerCount,
                [&](size_t Index, size_t WorkerIndex) {
                  ++VisitCounts[Index];
                  EXPECT_LT(WorkerIndex, std::max<size_t>(WorkerCount, 1));
                });
    EXPECT_EQ(std::count(VisitCounts.begin(), VisitCounts.end(), 1), 100);
  }
}

TEST(Parallel, StopsAtFirstException) {
  size_t CallCount = 0;
  auto ThrowAtThirdCall = [&](size_t, size_t) {
    if (++CallCount == 3)
      throwError("third call");
  };
  EXPECT_THROW(runParallel(10, 1, ThrowAtThirdCall), Error);
  EXPECT_EQ(CallCount, 3U);
}

TEST(ProcessStat, ParsesFieldsAfterAnyName) {
  std::string Line = "7 (a) 9 (b) R";
  for (int Number = 4; Number <= 52; ++Number)
    Line += fmt::format(" {}", Number == 8 ? -1 : Number);
  ProcessStat Stat = parseProcessStat(Line);
  EXPECT_EQ(Stat.State, 'R');
  EXPECT_EQ(Stat.ThreadCount, 20U);
  EXPECT_EQ(Stat.CaughtSignalMask, 34U);
  EXPECT_EQ(parseProcessStat("").State, 'X');
}

TEST(RunMain, DistinguishesInternalErrorsFromBadInput) {
  EXPECT_EQ(runMain("test", []() -> ExitCode { throwError("bad input"); }), 2);
  EXPECT_EQ(runMain("test",
                    []() -> ExitCode {
                      throw Error("bad target", ExitCode::BadTarget);
                    }),
            3);
  EXPECT_EQ(runMain("test", [] { return std::vector<ExitCode>().at(0); }), 5);
}

} // namespace
} // namespace fire
