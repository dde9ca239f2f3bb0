#include "experiment/ScriptAnalysis.h"

#include "suite/GoogleTest.h"

#include <algorithm>
#include <ranges>

using namespace std::chrono_literals;

namespace fire {

static std::set<std::string_view> collectLines(const std::string &Output,
                                               const std::string &Errors) {
  std::set<std::string_view> Lines;
  for (const std::string *Text : {&Output, &Errors})
    for (auto Line : std::views::split(*Text, '\n'))
      Lines.emplace(Line.begin(), Line.end());
  return Lines;
}

std::shared_ptr<ScriptAnalysis>
ScriptAnalysis::analyzeScript(const GoldenRequest &Request, ExecutorPool &Pool,
                              const BuildResult &ProjectBuild,
                              const TestSuite &OuterSuite, size_t Index,
                              size_t FaultCount) {
  // The analysis costs about this many script runs, plus one per program.
  constexpr size_t FixedRunCount = 6;
  const SuiteTest &ScriptTest = OuterSuite.Tests[Index];
  if (ScriptTest.Spec->IsNative || ScriptTest.Baseline.CoverageUnknown ||
      ScriptTest.Baseline.NeedsPredecessors || ScriptTest.Spec->SetsUpFixture ||
      !ScriptTest.Spec->usesExitStatusOnly() || FaultCount / 3 <= FixedRunCount)
    return nullptr;
  ScriptPrograms ProgramSet =
      findScriptPrograms(Request, Pool, ProjectBuild, OuterSuite, Index,
                         FaultCount / 3 - FixedRunCount);
  if (ProgramSet.StandalonePrograms.empty())
    return nullptr;
  TestSuite InnerSuite;
  for (const StandaloneProgram &Standalone : ProgramSet.StandalonePrograms)
    InnerSuite.Tests.push_back(Standalone.Test);
  std::vector<FlakyTest> FlakyTests;
  try {
    GoldenRequest InnerRequest = Request;
    InnerRequest.AllowsFallback = false;
    InnerSuite = runGoldenPhase(InnerRequest, Pool, InnerSuite, FlakyTests);
  } catch (const Error &) {
    return nullptr; // The script passed, so run it unsplit.
  }
  const SuiteTest &FirstTest = InnerSuite.Tests[0];
  bool HasLowSpeedup = InnerSuite.Tests.size() == 1 &&
                       FirstTest.Baseline.Cases.empty() &&
                       FirstTest.Baseline.Cost > ScriptTest.Baseline.Cost / 2;
  if (!FlakyTests.empty() || HasLowSpeedup)
    return nullptr;
  return std::make_shared<ScriptAnalysis>(
      OuterSuite, Index, std::move(ProgramSet), std::move(InnerSuite));
}

ScriptAnalysis::ScriptAnalysis(const TestSuite &OuterSuite, size_t Index,
                               ScriptPrograms ProgramSet, TestSuite InnerSuite)
    : OuterSuite(OuterSuite), Index(Index), ProgramSet(std::move(ProgramSet)),
      InnerSuite(std::move(InnerSuite)) {
  for (const StandaloneProgram &Standalone :
       this->ProgramSet.StandalonePrograms)
    GoldenLines.push_back(
        collectLines(Standalone.Output, Standalone.ErrorOutput));
}

/// Returns true if the script cannot distinguish \p Run from the golden run.
bool ScriptAnalysis::matchesGoldenRun(size_t ProgramIndex,
                                      const RunResult &Run) const {
  const SuiteTest &ProgramTest = InnerSuite.Tests[ProgramIndex];
  // The script may enforce its own timeout.
  if (Run.HasLeftoverFiles || ProgramTest.Baseline.LeavesFiles ||
      Run.Usage.WallTime > 2 * ProgramTest.Baseline.Cost + 100ms)
    return false;
  if (Run.Output == ProgramSet.StandalonePrograms[ProgramIndex].Output &&
      Run.ErrorOutput ==
          ProgramSet.StandalonePrograms[ProgramIndex].ErrorOutput)
    return true;
  // A script that requires no output line may still fail on an unexpected one.
  return !ProgramSet.ReadsOutput &&
         ProgramTest.Baseline.Framework == &getGoogleTest() &&
         std::ranges::all_of(collectLines(Run.Output, Run.ErrorOutput),
                             [&](std::string_view Line) {
                               return GoldenLines[ProgramIndex].contains(
                                          Line) ||
                                      isGoogleTestProgressLine(Line);
                             });
}

/// Some exit statuses mean a skipped test, so each status is tested against the
/// script once and cached.
bool ScriptAnalysis::causesScriptFailure(Executor &TestExecutor,
                                         size_t ProgramIndex,
                                         const RunResult &Run) {
  if (Run.Termination != TerminationKind::Exited || Run.StatusOrSignal == 1)
    return Run.Termination == TerminationKind::Exited ||
           Run.Termination == TerminationKind::Signalled;
  std::unique_lock Lock(Mutex);
  if (auto It = FailsOnStatus.find({ProgramIndex, Run.StatusOrSignal});
      It != FailsOnStatus.end())
    return It->second;
  Lock.unlock();
  bool ScriptFails = scriptFailsOnStatus(
      TestExecutor, OuterSuite, Index,
      ProgramSet.StandalonePrograms[ProgramIndex].Key, Run.StatusOrSignal);
  Lock.lock();
  return FailsOnStatus[{ProgramIndex, Run.StatusOrSignal}] = ScriptFails;
}

std::optional<Verdict> ScriptAnalysis::classifyFault(Executor &TestExecutor,
                                                     const Fault &TargetFault,
                                                     const std::string &Hint) {
  // A trigger's time window is relative to the start of the script's first
  // program.
  if (std::ranges::any_of(TargetFault.Parts, [](const FaultPart &Part) {
        return Part.RuntimeFault.Trigger.FromNs ||
               Part.RuntimeFault.Trigger.UntilNs;
      }))
    return {};
  bool MatchesGolden = ProgramSet.IsComplete;
  size_t LastProgramIndex = 0;
  RunResult LastRun;
  Verdict Result;
  try {
    Result = Runner
                 .runExperiment(
                     TestExecutor, TargetFault, Hint,
                     [&](size_t ProgramIndex, const RunResult &Run) {
                       MatchesGolden =
                           MatchesGolden && matchesGoldenRun(ProgramIndex, Run);
                       LastProgramIndex = ProgramIndex;
                       LastRun = {.Termination = Run.Termination,
                                  .StatusOrSignal = Run.StatusOrSignal};
                     })
                 .FinalVerdict;
  } catch (const FlakyTest &) {
    return {};
  }
  bool IsConclusive =
      isCaught(Result.Result)
          ? causesScriptFailure(TestExecutor, LastProgramIndex, LastRun)
          : MatchesGolden && Result.Result == Outcome::Masked &&
                Result.Injections;
  return IsConclusive ? std::optional(Result) : std::nullopt;
}

} // namespace fire
