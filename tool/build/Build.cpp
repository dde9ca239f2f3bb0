#include "build/Build.h"

#include "build/Accounting.h"
#include "build/BuildCoverage.h"
#include "build/Project.h"
#include "build/SiteBisection.h"
#include "faults/Rules.h"
#include "faults/Variant.h"
#include "mirror/OriginalView.h"
#include "mirror/SourceMirror.h"
#include "support/Log.h"
#include "support/Serialization.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace fire {

static std::unique_ptr<BuildSystem>
createBuildSystem(BuildWorkspace &Workspace) {
  if (!Workspace.Request.Command.empty())
    return makeCommandBuild(Workspace, Workspace.Request.Command);
  ProjectInfo Project = detectProject(Workspace.Root);
  if (Project.UsesCMake)
    return makeCMakeBuild(Workspace);
  if (!Project.Database.empty())
    return makeDatabaseBuild(Workspace, Project.Database);
  return makeCommandBuild(Workspace, Project.BuildCommand);
}

/// The results of a build that do not come from its site list.
struct BuildSummary {
  std::string Key; ///< See computeRequestKey().
  bool IsCompiled = false;
  std::vector<UnanalyzedFile> UnanalyzedFiles;
  std::vector<FilterCount> Filters;
};

static BuildResult makeBuildResult(const BuildWorkspace &Workspace,
                                   BuildSystem &System) {
  return {.Layout = static_cast<const WorkspaceLayout &>(Workspace),
          .CTestDirectory = System.BinaryDirectory,
          .Settings = Workspace.Settings,
          .Inputs = Workspace.Record.getInputs(),
          .Environment = Workspace.getTestEnvironment(),
          .Configuration = System.getConfiguration()};
}

/// Runs \p Action as one transaction. After an error the workspace is kept only
/// if no step failed, or a compiler did.
static void runTransaction(BuildWorkspace &Workspace, const BuildSystem &System,
                           const std::function<void()> &Action) {
  Workspace.Record.beginTransaction();
  Workspace.saveState("summary", "");
  try {
    Action();
  } catch (const Error &) {
    if (!Workspace.HasFailedStep || !System.FailedCommands.empty())
      Workspace.commitTransaction();
    throw;
  }
  Workspace.commitTransaction();
}

static BuildSummary loadSummary(const BuildWorkspace &Workspace) {
  return Workspace.Record.HasChangedInputs
             ? BuildSummary()
             : deserializeWithChecksum<BuildSummary>(
                   Workspace.loadState("summary"), getProgramVersion());
}

static void saveSummary(const BuildWorkspace &Workspace,
                        const BuildSummary &Summary) {
  Workspace.saveState("summary",
                      serializeWithChecksum(Summary, getProgramVersion()));
}

/// Changes with each input of the rewriter that is not an input of the build.
static std::string computeRequestKey(const BuildWorkspace &Workspace) {
  const BuildRequest &Request = Workspace.Request;
  FaultRequest Faults = Request.Faults;
  Faults.Root = Request.Root;
  std::string Key = fmt::format(
      "{} {} {} {} {:?} {} {} {}", Request.FileGlobs, Request.ExcludeGlobs,
      Faults.Models, Faults.Seed, Request.TestCommand,
      fs::last_write_time(getInstallPrefix() / "bin/fire-rewrite")
          .time_since_epoch()
          .count(),
      // Editing a file and reverting the edit discards its rewritten text.
      computeMirrorVersion(Workspace.MirrorDirectory),
      Faults.File.empty() ? "" : readFile(Faults.File));
  for (const Rule &FaultRule : readRules(Faults).Rules)
    if (!FaultRule.Patch.empty())
      Key += readFile(Request.Root / FaultRule.Patch);
  return Key;
}

/// Builds the project, dropping sites that do not compile. Updates \p Sites.
static void buildRewritten(BuildWorkspace &Workspace, BuildSystem &System,
                           RewriterDriver &Rewriter, SiteList &Sites) {
  constexpr unsigned MaxRetryCount = 3;
  for (unsigned RetryCount = 0; !System.buildProject();) {
    if (RetryCount == MaxRetryCount)
      Workspace.throwBuildError("the build fails intermittently");
    RetryCount += !dropFailingSites(Workspace, System, Rewriter, Sites);
    Sites = Rewriter.rewriteSources();
  }
}

/// If no unit parses, builds the original sources, as the compiler probably
/// reports the same error.
static SiteList rewriteOrDiagnose(BuildWorkspace &Workspace,
                                  BuildSystem &System,
                                  const RewriterDriver &Rewriter) try {
  return Rewriter.rewriteSources();
} catch (const Error &Failure) {
  if (Failure.Status == ExitCode::BadTarget) {
    mirrorTree(Workspace.SnapshotDirectory, Workspace.MirrorDirectory, {});
    if (!System.buildProject())
      Workspace.throwBuildError("the project does not build");
  }
  throw;
}

static BuildSummary rewriteAndBuild(BuildWorkspace &Workspace,
                                    BuildSystem &System, bool ShouldCompile) {
  restoreReplacements(Workspace.MirrorDirectory);
  startBuildCoverage(Workspace.StateDirectory);
  RewriterDriver Rewriter(Workspace);
  auto UpdateUnits = [&] {
    std::vector<CompilerCommand> Units = System.findUnits();
    Rewriter.setUnits(Units, System.findTargets());
  };
  UpdateUnits();
  logInfo("rewriting the sources");
  SiteList Sites = rewriteOrDiagnose(Workspace, System, Rewriter);
  if (ShouldCompile) {
    logInfo("building");
    buildRewritten(Workspace, System, Rewriter, Sites);
    // The build may have compiled new units, or generated a missing header.
    if (System.UnitsMayBeStale ||
        std::ranges::any_of(Sites.SkippedRegions, &SkippedRegion::IsUnparsed)) {
      uint64_t PreviousVersion =
          computeMirrorVersion(Workspace.MirrorDirectory);
      UpdateUnits();
      Sites = Rewriter.rewriteSources();
      if (computeMirrorVersion(Workspace.MirrorDirectory) != PreviousVersion)
        buildRewritten(Workspace, System, Rewriter, Sites);
    }
  }
  finishBuildCoverage(Workspace.StateDirectory);
  BuildSummary Summary{computeRequestKey(Workspace), ShouldCompile,
                       findUnanalyzedFiles(Workspace, Rewriter, Sites),
                       Rewriter.getScope().Selection.Filters};
  if (ShouldCompile)
    hideReplacements(Workspace.SnapshotDirectory, Workspace.MirrorDirectory);
  return Summary;
}

/// Logs one warning for each reason, as one header can cause a parse error in
/// many units.
static void warnAboutUnanalyzedFiles(const std::vector<UnanalyzedFile> &Files) {
  std::map<std::string, std::set<std::string>> FilesByReason;
  for (const auto &[File, Reason] : Files)
    FilesByReason[Reason].insert(File);
  for (const auto &[Reason, Names] : FilesByReason)
    logInfo("warning: {} {}", fmt::join(Names, ", "), Reason);
}

static BuildResult instrumentProject(const BuildRequest &Request,
                                     bool ShouldCompile) {
  BuildWorkspace Workspace(Request, "work", true);
  std::unique_ptr<BuildSystem> System = createBuildSystem(Workspace);
  BuildSummary Summary = loadSummary(Workspace);
  if (Summary.Key != computeRequestKey(Workspace) ||
      (ShouldCompile && !Summary.IsCompiled)) {
    runTransaction(Workspace, *System, [&] {
      Summary = rewriteAndBuild(Workspace, *System, ShouldCompile);
      saveSummary(Workspace, Summary);
    });
    warnAboutUnanalyzedFiles(Summary.UnanalyzedFiles);
  }
  BuildResult Result = makeBuildResult(Workspace, *System);
  Result.Sites = readSiteList(Workspace.StateDirectory / SiteListName);
  markBuildTimeSites(Workspace.StateDirectory, Result.Sites);
  Result.Sites.Filters.append_range(Summary.Filters);
  Result.UnanalyzedFiles = std::move(Summary.UnanalyzedFiles);
  return Result;
}

SiteList findSites(const BuildRequest &Request) {
  return instrumentProject(Request, false).Sites;
}

BuildResult buildInstrumented(const BuildRequest &Request) {
  return instrumentProject(Request, true);
}

BuildResult buildUninstrumented(const BuildRequest &Request, const Site *Mutant,
                                const std::string &Slot) {
  BuildWorkspace Workspace(Request, "plain-" + Slot, false);
  mirrorTree(Workspace.SnapshotDirectory, Workspace.MirrorDirectory,
             Mutant ? computeVariantFiles(*Mutant, Workspace.SnapshotDirectory)
                    : FileReplacements());
  std::unique_ptr<BuildSystem> System = createBuildSystem(Workspace);
  auto ComputeKey = [&] {
    return fmt::format("{} {:?}",
                       computeMirrorVersion(Workspace.MirrorDirectory),
                       Request.TestCommand);
  };
  if (loadSummary(Workspace).Key == ComputeKey())
    return makeBuildResult(Workspace, *System);
  runTransaction(Workspace, *System, [&] {
    if (!Request.Flags.empty())
      Workspace.addFlags(Workspace.getOriginalSources(), Request.Flags);
    if (Mutant) {
      // A mutant can leave a variable unused, or cause an infinite loop in a
      // program that the build runs.
      Workspace.addFlags(Workspace.getOriginalSources(), Request.Flags + " -w");
      Workspace.CpuLimitSeconds = 900;
    }
    if (!System->buildProject())
      Workspace.throwBuildError(
          Mutant ? fmt::format("the variant {} does not build", Mutant->Id)
                 : "the project does not build");
    saveSummary(Workspace, {ComputeKey(), true});
  });
  return makeBuildResult(Workspace, *System);
}

} // namespace fire
