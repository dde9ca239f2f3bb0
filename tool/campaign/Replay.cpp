#include "campaign/Replay.h"

#include "build/Snapshot.h"
#include "campaign/ResultCache.h"
#include "experiment/Profiler.h"
#include "golden/SandboxPool.h"
#include "golden/ScriptPrograms.h"
#include "report/Descriptions.h"
#include "support/Log.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <csignal>
#include <ranges>
#include <unistd.h>

namespace fire {

static Fault findFault(const Settings &Config, const BuildResult &ProjectBuild,
                       const Experiment &Record, uint64_t Hit) {
  for (const Fault &PlannedFault :
       planFaults(Config.Build.Faults, ProjectBuild.Sites)) {
    Fault Candidate =
        PlannedFault.IsSweep ? makeSweepStep(PlannedFault, Hit) : PlannedFault;
    if (Candidate.Id == Record.FaultId)
      return Candidate;
  }
  throwError(
      "fault {} is no longer in the project; its source or the fault file has "
      "changed",
      Record.FaultId);
}

/// Returns the index of the catching test, or else of the first covering test,
/// and the index of the catching case if it is known.
static std::pair<size_t, std::vector<uint32_t>>
selectTest(const TestSuite &Suite,
           const std::vector<SiteCoverage> &CoverageByTest,
           const std::string &Name) {
  for (size_t I = 0; I < Suite.Tests.size(); ++I) {
    const std::vector<TestCase> &Cases = Suite.Tests[I].Baseline.Cases;
    if (auto It = std::ranges::find(Cases, Name, &TestCase::Name);
        It != Cases.end() && Suite.Tests[I].Baseline.IsStateless &&
        It->GlobalWrites.empty())
      return {I, {uint32_t(It - Cases.begin())}};
    if (Suite.Tests[I].Spec->Name == Name ||
        std::ranges::count(Cases, Name, &TestCase::Name))
      return {I, {}};
  }
  return {CoverageByTest.empty() ? 0 : CoverageByTest[0].TestIndex, {}};
}

/// If \p CatchingTestName is a program run by a script, adds it to \p Suite.
static void addCatchingProgram(const GoldenRequest &Golden, ExecutorPool &Pool,
                               const BuildResult &ProjectBuild,
                               TestSuite &Suite,
                               const std::vector<SiteCoverage> &CoverageByTest,
                               const std::string &CatchingTestName) {
  if (CatchingTestName.empty() ||
      std::ranges::count(Suite.Tests, CatchingTestName, &SuiteTest::getName))
    return;
  TestSuite ProgramSuite;
  Pool.runParallel(1, [&](Executor &TestExecutor, size_t) {
    for (const SiteCoverage &Entry : CoverageByTest)
      if (!Suite.Tests[Entry.TestIndex].Spec->IsNative &&
          ProgramSuite.Tests.empty())
        if (auto Program =
                findStandaloneProgram(TestExecutor, ProjectBuild, Suite,
                                      Entry.TestIndex, CatchingTestName))
          ProgramSuite.Tests = {*Program};
  });
  if (ProgramSuite.Tests.empty())
    return;
  std::vector<FlakyTest> FlakyTests;
  Suite.Tests.push_back(
      runGoldenPhase(Golden, Pool, ProgramSuite, FlakyTests).Tests[0]);
}

static void
runDebugger(const ReplayRequest &Request, SandboxOptions Options,
            const TestSuite &Suite, const Fault &TargetFault,
            const std::pair<size_t, std::vector<uint32_t>> &SelectedTest) {
  Options.IsInteractive = true;
  Sandbox TestExecutor(Options);
  const Site &FaultSite = TargetFault.getSite();
  std::vector<std::string> GdbArguments{"gdb", "-q", "-ex",
                                        "set breakpoint pending on"};
  auto AddGdbCommand = [&](const std::string &Line) {
    GdbArguments.insert(GdbArguments.end(), {"-ex", Line});
  };
  bool KeepsFiles = false;
  for (size_t Index : Suite.getRunSequence(SelectedTest.first)) {
    bool IsLast = Index == SelectedTest.first;
    RunSpec Spec = Suite.makeRunSpec(Index, IsLast ? SelectedTest.second
                                                   : std::vector<uint32_t>());
    if (TargetFault.isSwitched())
      Spec.Faults = getFaultSettings(TargetFault);
    Spec.IsContinuation = std::exchange(KeepsFiles, true);
    if (IsLast) {
      if (!Suite.Tests[Index].Spec->IsNative) {
        // Any child process of a script may hit the fault, so gdb stays
        // attached to all of them.
        AddGdbCommand("set detach-on-fork off");
        AddGdbCommand("set schedule-multiple on");
        AddGdbCommand("set follow-fork-mode child");
        Spec.Arguments.insert(Spec.Arguments.begin(), "env");
      }
      AddGdbCommand(
          TargetFault.isSwitched()
              ? "break __fire_injecting"
              : fmt::format("break '{}':{}",
                            fs::path(FaultSite.File).filename().string(),
                            FaultSite.Line));
      AddGdbCommand("run");
      AddGdbCommand("backtrace 8");
      GdbArguments.insert(GdbArguments.end(), Request.DebuggerArguments.begin(),
                          Request.DebuggerArguments.end());
      GdbArguments.emplace_back("--args");
      Spec.Arguments.insert(Spec.Arguments.begin(), GdbArguments.begin(),
                            GdbArguments.end());
      Spec.IsInteractive = true;
      Spec.Limits = {};
    }
    RunResult Run = TestExecutor.runCommand(Spec);
    if (Run.Termination == TerminationKind::Failed)
      throwError("{}", Run.Reason);
  }
  signal(SIGTTOU, SIG_IGN);
  tcsetpgrp(STDIN_FILENO, getpgrp());
}

static void replayExperiment(const ReplayRequest &Request,
                             const Settings &Config, Experiment Record,
                             uint64_t Hit) {
  BuildResult ProjectBuild = buildInstrumented(Config.Build);
  Fault InjectedFault = findFault(Config, ProjectBuild, Record, Hit);
  std::vector<TestSuite> Suites = findTestSuites(Config, ProjectBuild);
  auto SuiteIt =
      std::ranges::find(Suites, Record.Workload, &TestSuite::WorkloadName);
  if (SuiteIt == Suites.end())
    throwError("the fault file no longer has the workload '{}'",
               Record.Workload);
  Outcome StoredOutcome = Record.FinalVerdict.Result;
  std::string CatchingTestName = Record.FinalVerdict.CaughtBy;
  if (Record.FinalVerdict.ProfiledRuns && !Request.UseDebugger) {
    SandboxPool Pool(Config, ProjectBuild.Layout.WorkspaceDirectory, Suites);
    std::vector<FlakyTest> FlakyTests;
    *SuiteIt = runGoldenPhase({Config, ProjectBuild.Sites.Sites.size()}, Pool,
                              *SuiteIt, FlakyTests);
    std::optional<VariantRunner> VariantBuilds;
    Record.FinalVerdict =
        Profiler(Config, Suites, Pool.releaseSandboxes(), VariantBuilds,
                 FlakyTests)
            .profileFault(InjectedFault, SuiteIt - Suites.begin(), {})
            .FinalVerdict;
  } else if (!InjectedFault.isSwitched()) {
    VariantRunner VariantBuilds(Config, {});
    size_t Index = SuiteIt - Suites.begin();
    if (Request.UseDebugger)
      return runDebugger(
          Request, VariantBuilds.buildVariant(&InjectedFault.getSite()),
          VariantBuilds.getSuite(Index), InjectedFault,
          selectTest(VariantBuilds.getSuite(Index), {}, CatchingTestName));
    Record.FinalVerdict =
        VariantBuilds.runMutant(InjectedFault.getSite(), Index).FinalVerdict;
  } else {
    SandboxPool Pool(Config, ProjectBuild.Layout.WorkspaceDirectory, Suites);
    std::vector<FlakyTest> FlakyTests;
    GoldenRequest Golden{Config, ProjectBuild.Sites.Sites.size()};
    *SuiteIt = runGoldenPhase(Golden, Pool, *SuiteIt, FlakyTests);
    std::vector<SiteCoverage> CoverageByTest =
        ExperimentRunner(*SuiteIt, true).getCoverage(InjectedFault);
    addCatchingProgram(Golden, Pool, ProjectBuild, *SuiteIt, CoverageByTest,
                       CatchingTestName);
    auto SelectedTest = selectTest(*SuiteIt, CoverageByTest, CatchingTestName);
    if (Request.UseDebugger)
      return runDebugger(Request, Pool.releaseSandboxes(), *SuiteIt,
                         InjectedFault, SelectedTest);
    Sandbox TestExecutor(Pool.releaseSandboxes());
    FaultExecution Execution(TestExecutor, *SuiteIt,
                             getFaultSettings(InjectedFault));
    Verdict LastVerdict{Outcome::Masked};
    if (!CatchingTestName.empty() &&
        !SuiteIt->Tests[SelectedTest.first].Baseline.NeedsPredecessors)
      LastVerdict = Execution.runTest(
          SelectedTest.first,
          SuiteIt->makeRunSpec(SelectedTest.first, SelectedTest.second));
    if (!isCaught(LastVerdict.Result))
      LastVerdict = Execution.runAllTests();
    Record.FinalVerdict = Execution.finalizeResult(LastVerdict).FinalVerdict;
    std::string ProgramOutput =
        Execution.LastRun.Output + Execution.LastRun.ErrorOutput;
    Record.FinalVerdict.Output =
        Record.FinalVerdict.Result == Outcome::WrongOutput
            ? ProgramOutput + "\nDifference from the golden run:\n" +
                  Record.FinalVerdict.Output
            : ProgramOutput;
  }
  fmt::print("{}", describeExperiment(Record));
  if (Record.FinalVerdict.Result != StoredOutcome)
    fmt::print(stderr, "fire: the stored outcome is {}\n",
               getOutcomeName(StoredOutcome));
}

void replayExperiments(const ReplayRequest &Request) {
  std::vector<Experiment> Matches =
      Store::openForReading(Request.ResultsDirectory)
          .findExperiments(Request.Id);
  Store ResultStore = Store::openForWriting(Request.ResultsDirectory);
  CampaignOptions Options{.ResultsDirectory = Request.ResultsDirectory};
  Options.deserializeOptions(ResultStore.getMetadata("options"));
  Settings Config = readSettings(Options);
  recoverSandboxes(Config.Build.ResultsDirectory);
  updateSnapshot(Config.Build);
  std::set<std::string> Changes = describeChanges(
      loadCampaignInputs(
          ResultStore,
          ResultStore.getInputsId({Matches[0].FaultId, Matches[0].Workload})),
      {.SnapshotDirectory = Config.Build.SnapshotDirectory});
  if (!Changes.empty())
    logInfo("warning: the replay uses the current files and environment, and "
            "these differ from the campaign's: {}{}",
            fmt::join(Changes | std::views::take(5), ", "),
            Changes.size() > 5 ? " and others" : "");
  for (const Experiment &Record : Matches)
    replayExperiment(Request, Config, Record,
                     ResultStore.getTriggerHit(Record));
}

} // namespace fire
