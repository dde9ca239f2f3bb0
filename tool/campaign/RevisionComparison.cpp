#include "campaign/RevisionComparison.h"

#include "build/Snapshot.h"
#include "campaign/Git.h"
#include "experiment/CountedBuild.h"
#include "experiment/ProfileRecorder.h"
#include "golden/SandboxPool.h"
#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"
#include "results/Store.h"
#include "support/Text.h"

namespace fire {

/// Copies the project at \p Reference and returns the settings for the copy.
/// Untracked and new data files are kept, because workloads may read them.
static Settings exportRevision(Settings Config, const std::string &Reference) {
  BuildRequest &Build = Config.Build;
  const fs::path Root = Build.Root;
  const fs::path CopyRoot = Build.ResultsDirectory / "since" / Root.filename();
  GitChanges Diff = findChanges(Root, Reference);
  FileReplacements OldContents;
  for (const std::string &Name : Diff.listChangedFiles("MD")) {
    if (fs::is_symlink(Root / Name) || fs::is_directory(Root / Name)) {
      fmt::print(stderr,
                 "fire: warning: {} has changed, but both versions use the "
                 "current state of this symlink or submodule\n",
                 escapeUnprintable(Name));
      continue;
    }
    std::string Text =
        runGit(Root, {"cat-file", "--filters", Diff.BaseCommit + ":./" + Name});
    OldContents[Name] =
        isBuildScript(Name) ? relocatePaths(Text, Root, CopyRoot) : Text;
  }
  mirrorTree(Root, CopyRoot, OldContents);
  std::set<std::string> AddedFiles = Diff.listChangedFiles("A");
  AddedFiles.merge(Diff.listUntrackedFiles());
  // Remove added sources, which a build that globs its sources would compile.
  for (const std::string &Name : AddedFiles)
    if (isSourceOrHeader(Name) && !OldContents.contains(Name) &&
        isWithinDirectory(fs::weakly_canonical((CopyRoot / Name).parent_path()),
                          CopyRoot))
      fs::remove(CopyRoot / Name);
  if (fs::exists(Root / ".git") && !fs::is_symlink(CopyRoot / ".git"))
    fs::create_symlink(Root / ".git", CopyRoot / ".git");
  Build.Root = CopyRoot;
  Build.SnapshotDirectory += "-since";
  Build.Command = relocatePaths(Build.Command, Root, CopyRoot);
  for (std::string &Argument : Build.CMakeArgs)
    Argument = relocatePaths(Argument, Root, CopyRoot);
  return Config;
}

static WorkloadComparison
compareInterleaved(const Settings &Config, VariantRunner &OldBuild,
                   VariantRunner &NewBuild, size_t Index,
                   const detect::ComparisonOptions &Rules) {
  SandboxOptions OldOptions = OldBuild.buildVariant(nullptr);
  OldOptions.WorkDirectory += "-old";
  Sandbox OldSandbox(OldOptions), NewSandbox(NewBuild.buildVariant(nullptr));
  ProfileRecorder OldRecorder(Config, OldSandbox, OldBuild.getSuite(Index)),
      NewRecorder(Config, NewSandbox, NewBuild.getSuite(Index));
  const std::string &Name = Config.Workloads[Index].Name;
  try {
    NewRecorder.runWarmUp();
    Nanoseconds Interval = OldRecorder.runWarmUp();
    detect::Version OldVersion{
        [&] { return OldRecorder.recordProfile(Interval); }},
        NewVersion{[&] { return NewRecorder.recordProfile(Interval); }};
    detect::Verdict Result =
        detect::compareVersions(OldVersion, NewVersion, Rules);
    return {Name, Result, std::move(OldVersion.Profiles),
            std::move(NewVersion.Profiles)};
  } catch (const ProfiledRunFailure &Failure) {
    throw Error(fmt::format("a run of workload {} failed: {}\n{}", Name,
                            Failure.RunVerdict.Reason,
                            Failure.RunVerdict.Output),
                ExitCode::BadTarget);
  }
}

/// The verdicts are valid without counts, so a failure here is only a warning.
static void addCounts(const Settings &OldConfig, const Settings &Config,
                      double Resolution,
                      std::vector<WorkloadComparison> &Comparisons) {
  auto RunOrWarn = [](const std::string &Description, const auto &Callback) {
    try {
      Callback();
    } catch (const Error &Exception) {
      fmt::print(stderr, "fire: warning: no exact counts for {}: {}\n",
                 escapeUnprintable(Description),
                 escapeUnprintable(Exception.what()));
    }
  };
  RunOrWarn("this project", [&] {
    CountedBuild OldBuild(OldConfig, "old-counted"),
        NewBuild(Config, "new-counted");
    for (size_t I = 0; I < Comparisons.size(); ++I)
      RunOrWarn("workload " + Comparisons[I].Workload, [&] {
        std::vector OldCounts = OldBuild.collectCounts(I),
                    NewCounts = NewBuild.collectCounts(I);
        Comparisons[I].CountChanges =
            detect::compareCounts(OldCounts, NewCounts);
        detect::Verdict &Result = Comparisons[I].Result;
        if (!Result.Explanation)
          Result.Explanation =
              detect::compareTotals(OldCounts, NewCounts, Resolution);
        if (Result.Explanation)
          Result.IsAnomaly = true;
      });
  });
}

std::vector<WorkloadComparison>
compareWithRevision(Settings Config, const std::string &Reference,
                    const detect::ComparisonOptions &Rules,
                    bool CollectCounts) {
  if (Config.Workloads.empty())
    throwError("--since runs the `workloads` of a fault file, and {}",
               Config.Options.File.empty()
                   ? "the working directory has no fire.yaml"
                   : Config.Options.File + " has none");
  Config.TestCommands.clear();
  Config.Build.TestCommand.clear();
  Store LockedStore = Store::openForWriting(Config.Build.ResultsDirectory);
  recoverSandboxes(Config.Build.ResultsDirectory);
  const Settings OldConfig = exportRevision(Config, Reference);
  updateSnapshot(OldConfig.Build);
  updateSnapshot(Config.Build);
  fmt::print(stderr, "fire: building {}\n", escapeUnprintable(Reference));
  VariantRunner OldBuild(OldConfig, {}, "old");
  fmt::print(stderr, "fire: building the working tree\n");
  VariantRunner NewBuild(Config, {}, "new");
  std::vector<WorkloadComparison> Comparisons;
  for (size_t I = 0; I < Config.Workloads.size(); ++I) {
    fmt::print(stderr, "fire: comparing {}\n",
               escapeUnprintable(Config.Workloads[I].Name));
    Comparisons.push_back(
        compareInterleaved(Config, OldBuild, NewBuild, I, Rules));
  }
  if (CollectCounts) {
    fmt::print(stderr, "fire: counting calls, allocations and locks\n");
    addCounts(OldConfig, Config, Rules.Resolution, Comparisons);
  }
  return Comparisons;
}

} // namespace fire
