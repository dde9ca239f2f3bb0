#include "mirror/SourceMirror.h"
#include "mirror/OriginalView.h"
#include "mirror/TreeScan.h"
#include "support/Error.h"
#include "support/Process.h"

#include <gtest/gtest.h>

#include <random>

#include <unistd.h>

using namespace fire;

namespace {

struct SourceMirrorTest : testing::Test {
  SourceMirrorTest() { fs::create_directories(Root); }
  ~SourceMirrorTest() override {
    runProcess({{"chmod", "-R", "u+w", TemporaryDirectory}});
    fs::remove_all(TemporaryDirectory);
  }
  std::string runShell(const std::string &Command) const {
    ProcessResult Result = runProcess({makeShellArgs(Command), Root});
    EXPECT_TRUE(Result.isSuccess()) << Command << Result.ErrorOutput;
    return Result.Output;
  }
  fs::path TemporaryDirectory =
      fs::canonical(testing::TempDir()) / ("tree" + std::to_string(getpid()));
  fs::path Root = TemporaryDirectory / "root",
           MirrorDirectory = Root / "out" / "copy";
};

} // namespace

TEST_F(SourceMirrorTest, PreservesTimesAndModesAndSkipsOtherMirrors) {
  runShell("mkdir d; echo a >d/a; chmod 555 d/a d; touch -d 2020-01-01 d/a");
  mirrorTree(Root, MirrorDirectory, {});
  mirrorTree(Root, Root / "other", {});
  mirrorTree(Root, MirrorDirectory, {});
  EXPECT_EQ(fs::last_write_time(MirrorDirectory / "d/a"),
            fs::last_write_time(Root / "d/a"));
  EXPECT_EQ(fs::status(MirrorDirectory / "d/a").permissions(), fs::perms(0555));
  EXPECT_FALSE(fs::exists(MirrorDirectory / "other") ||
               fs::exists(MirrorDirectory / "out/copy"));
}

TEST_F(SourceMirrorTest, MirrorsSnapshotLikeItsOrigin) {
  runShell("echo a >a; echo top = $PWD/x >Makefile");
  fs::path SnapshotDirectory = TemporaryDirectory / "snapshot";
  snapshotTree(Root, SnapshotDirectory);
  runShell("echo edited >a");
  mirrorTree(SnapshotDirectory, MirrorDirectory, {});
  EXPECT_EQ(readFile(MirrorDirectory / "a"), "a\n");
  EXPECT_EQ(readFile(MirrorDirectory / "Makefile"),
            "top = " + MirrorDirectory.string() + "/x\n");
}

TEST_F(SourceMirrorTest, HidesAndRestoresReplacements) {
  runShell("echo a >a; echo b >b");
  mirrorTree(Root, MirrorDirectory, {{"a", "A"}, {"b", "B"}});
  auto ModificationTime = fs::last_write_time(MirrorDirectory / "a");
  hideReplacements(Root, MirrorDirectory);
  EXPECT_EQ(readFile(MirrorDirectory / "a"), "a\n");
  EXPECT_EQ(fs::last_write_time(MirrorDirectory / "a"), ModificationTime);
  runShell("echo edited >b");
  refreshMirror(Root, MirrorDirectory);
  restoreReplacements(MirrorDirectory);
  EXPECT_EQ(runShell("cd out/copy; cat a b"), "Aedited\n");
}

TEST_F(SourceMirrorTest, RejectsUserDirectories) {
  runShell("mkdir d; touch d/a");
  EXPECT_THROW(mirrorTree(Root, Root / "d", {}), Error);
  EXPECT_THROW(mirrorTree(Root, Root, {}), Error);
  EXPECT_THROW(mirrorTree(Root, MirrorDirectory, {{"../a", ""}}), Error);
}

TEST_F(SourceMirrorTest, PreventsWritesToOriginalsThroughSymlinks) {
  runShell("mkdir d ../side; echo a >d/a; echo s >../side/s; ln -s $PWD/d abs;"
           "ln -s ../root/d/a round; ln -s ../side side; ln -s loop loop");
  mirrorTree(Root, MirrorDirectory, {{"abs/a", "new"}});
  EXPECT_EQ(readFile(MirrorDirectory / "round"), "new");
  EXPECT_EQ(readFile(MirrorDirectory / "side/s"), "s\n");
  runShell("cd out/copy; echo x >abs/a; echo x >round; echo x >side/s");
  EXPECT_EQ(runShell("cat d/a ../side/s"), "a\ns\n");
}

TEST_F(SourceMirrorTest, InvalidatesExistingBuildArtifacts) {
  runShell("mkdir b; touch a.c a.o b/CMakeCache.txt b/Makefile b/made.h;"
           "echo top = $PWD/x $PWD-2 >Makefile");
  mirrorTree(Root, MirrorDirectory, {});
  EXPECT_LT(fs::last_write_time(MirrorDirectory / "a.o"),
            fs::last_write_time(MirrorDirectory / "a.c"));
  EXPECT_EQ(runShell("ls out/copy/b"), "made.h\n");
  EXPECT_EQ(readFile(MirrorDirectory / "Makefile"),
            "top = " + MirrorDirectory.string() + "/x " + Root.string() +
                "-2\n");
}

TEST_F(SourceMirrorTest, UpdatesOnlyChangedFiles) {
  runShell("echo a >a; echo b >b");
  mirrorTree(Root, MirrorDirectory, {{"a", "A"}, {"b", "B"}});
  runShell("touch out/copy/built a; echo c >b; touch -d 2001-01-01 b");
  auto ModificationTime = fs::last_write_time(MirrorDirectory / "a");
  refreshMirror(Root, MirrorDirectory);
  EXPECT_EQ(fs::last_write_time(MirrorDirectory / "a"), ModificationTime);
  EXPECT_GT(fs::last_write_time(MirrorDirectory / "b"),
            fs::last_write_time(MirrorDirectory / "built"));
  EXPECT_EQ(getReplacedFiles(MirrorDirectory), std::vector<std::string>{"a"});
}

TEST_F(SourceMirrorTest, MatchesSourceAfterRandomEdits) {
  std::mt19937 Rng(1);
  MirrorDirectory = TemporaryDirectory / "copy";
  for (int Step = 0; Step < 60; ++Step) {
    const char *Edits[] = {"echo $$ >$n", "ln -s b $n", ":",
                           "mkdir $n; echo $$ >$n/f"};
    runShell(fmt::format("n={}; rm -rf $n; {}", char('a' + Rng() % 3),
                         Edits[Rng() % 4]));
    mirrorTree(Root, MirrorDirectory, {{"new/file", "x"}});
    mirrorTree(Root, MirrorDirectory, {});
    runShell("diff -r --no-dereference -x .fire-tree . ../copy");
  }
}

TEST(RelocatePaths, ReplacesOnlyCompletePrefixes) {
  EXPECT_EQ(relocatePaths("-I/src/a x/src $(T)/src /src2 '/src' /src/.f/a",
                          "/src", "/src/.f"),
            "-I/src/.f/a x/src $(T)/src /src2 '/src/.f' /src/.f/a");
}

TEST(Process, CapturesOutputAndStatus) {
  ProcessResult Result =
      runProcess({.Args = makeShellArgs("cat; pwd; echo $A$HOME >&2; exit 3"),
                  .WorkingDirectory = "/",
                  .Environment = {"A=b", "HOME"},
                  .Input = "in"});
  EXPECT_EQ(Result.Output + Result.ErrorOutput, "in/\nb\n");
  EXPECT_EQ(Result.Status, 3);
  EXPECT_THROW(runProcess({{"/no/such/program"}}), Error);
  EXPECT_EQ(getLastLines("a\nb\nc\n", 2), "b\nc\n");
}
