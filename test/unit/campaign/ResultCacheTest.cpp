#include "campaign/ResultCache.h"
#include "../golden/FakeProject.h"
#include "../support/TestDirectory.h"
#include "mirror/SourceMirror.h"

#include <gtest/gtest.h>

namespace fire {
namespace {

/// Test I covers site I. It runs the program "I", and test 0 reads data/0.txt.
struct ResultCacheTest : testing::Test {
  ResultCacheTest() {
    for (const char *Name :
         {"source/data/0.txt", "source/a.c", "results/work/0"})
      Directory.createFile(Name, "original");
    Directory.createFile("results/work/1", "opens fallback.cfg");
    Project.Tests[0].Trace.Files = {
        {Layout.WorkspaceDirectory / "0", WasRead},
        {Layout.MirrorDirectory / "data/0.txt", WasRead}};
    Project.Tests[1].Trace.Files = {{Layout.WorkspaceDirectory / "1", WasRead}};
    runGolden();
    FirstId = Cache->saveInputs();
  }

  /// The build reads a.c.
  void runGolden() {
    snapshotTree(Directory.Path / "source", Layout.SnapshotDirectory);
    mirrorTree(Layout.SnapshotDirectory, Layout.MirrorDirectory, {});
    FileStates States;
    ProjectBuild.Inputs = recordInputs(
        {{{Layout.MirrorDirectory / "a.c", WasRead}}}, {Layout}, States);
    Cache.emplace(Project.Config, ProjectBuild, Suites, true, ResultStore);
    Cache->recordTests(Project, Suites);
  }

  void editFile(const char *Name) {
    Directory.createFile(Name, "edited text");
    runGolden();
  }

  bool isValid(uint64_t SiteId, CachedResult Cached) {
    Cached.InputsId = FirstId;
    return Cache->isResultValid(Cached, Suites[0], true,
                                Suites[0].CoverageBySite[SiteId]);
  }

  TestDirectory Directory;
  Store ResultStore = Store::openForWriting(Directory.Path / "results");
  FakeProject Project{{{{0}}, {{1}}}};
  std::vector<TestSuite> Suites{Project.runGolden()};
  WorkspaceLayout Layout{
      Directory.Path / "results", Directory.Path / "results/snapshot",
      Directory.Path / "results/work", Directory.Path / "results/work/tree"};
  BuildResult ProjectBuild{Layout};
  std::optional<ResultCache> Cache;
  int64_t FirstId = 0;
};

TEST_F(ResultCacheTest, InvalidatesOnlyResultsOfChangedProgram) {
  editFile("source/a.c");
  editFile("results/work/1");
  EXPECT_TRUE(isValid(0, {Outcome::Masked}));
  EXPECT_TRUE(isValid(0, {Outcome::Detected, "0", "0"}));
  EXPECT_FALSE(isValid(1, {Outcome::Masked}));
  EXPECT_FALSE(isValid(1, {Outcome::Detected, "1", "1"}));
  EXPECT_FALSE(isValid(0, {.Result = Outcome::Masked, .RanAllTests = true}));
}

TEST_F(ResultCacheTest, KeepsResultsOfProgramRebuiltFromSameInputs) {
  editFile("results/work/1");
  EXPECT_TRUE(isValid(1, {Outcome::Masked}));
  EXPECT_TRUE(Cache->isUnplannedResultValid(
      {.Result = Outcome::Masked, .InputsId = FirstId}, ""));
}

TEST_F(ResultCacheTest, InvalidatesOnlyReadersOfDataFile) {
  editFile("source/data/0.txt");
  EXPECT_FALSE(isValid(0, {Outcome::Masked}));
  EXPECT_TRUE(isValid(1, {Outcome::Masked}));
}

TEST_F(ResultCacheTest, InvalidatesTestsThatAFaultCouldLeadToNewFile) {
  editFile("source/report.html");
  EXPECT_TRUE(Cache->isUpToDate());
  editFile("source/fallback.cfg");
  EXPECT_TRUE(isValid(0, {Outcome::Masked}));
  EXPECT_FALSE(isValid(1, {Outcome::Masked}));
  editFile("source/data/1.txt");
  EXPECT_FALSE(isValid(0, {Outcome::Masked}));
}

TEST_F(ResultCacheTest, NeverReusesErrorOrResultOfIncompleteTrace) {
  EXPECT_TRUE(isValid(2, {Outcome::NotReached}));
  EXPECT_FALSE(isValid(0, {Outcome::Error}));
  Project.Tests[1].Trace.IncompleteReason = "ptrace is not permitted";
  editFile("results/work/1");
  FirstId = Cache->saveInputs();
  runGolden();
  EXPECT_TRUE(isValid(0, {Outcome::Masked}));
  EXPECT_FALSE(isValid(1, {Outcome::Masked}));
}

} // namespace
} // namespace fire
