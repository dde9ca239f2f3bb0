#include "golden/Golden.h"

#include "golden/Budget.h"
#include "golden/Coverage.h"
#include "golden/InputTracing.h"
#include "oracle/ExitOracle.h"
#include "oracle/OutputOracle.h"
#include "oracle/ServerOracle.h"
#include "suite/GoogleTest.h"
#include "support/Log.h"
#include "support/Process.h"
#include "support/Text.h"

#include <algorithm>
#include <future>

using namespace std::chrono_literals;

namespace fire {
namespace {

/// Ordered from the closest to a normal test run to the cheapest.
enum class ExecutionMode { AfterPredecessors, Isolated, FilledStack, Forked };

struct GoldenRun {
  RunResult Execution;
  Verdict Classification;
  bool hasPassed() const { return Classification.Result == Outcome::Masked; }
};

/// A test always fails, possibly because of its sandbox.
struct GoldenFailure : Error {
  explicit GoldenFailure(const std::string &Message)
      : Error(Message, ExitCode::BadTarget) {}
};

[[noreturn]] void throwGoldenFailure(const SuiteTest &Test,
                                     const Verdict &Failure) {
  std::string Message =
      fmt::format("{} {} fails with no fault enabled: {}\n{}",
                  Test.Spec->WorkloadSpec ? "workload" : "test",
                  Test.Spec->Name, Failure.Reason, Failure.Output);
  for (const char *ErrorText : {"Read-only file system", "Permission denied",
                                "Network is unreachable", "Connection refused"})
    if (Failure.Output.find(ErrorText) != Message.npos)
      throw GoldenFailure(Message +
                          "\nIf the sandbox denied the access, see `writable`, "
                          "`services` and `network` in the fault file.");
  throw GoldenFailure(std::string(trimWhitespace(Message)));
}

class GoldenRunner {
public:
  GoldenRunner(const GoldenRequest &Request, ExecutorPool &Pool,
               TestSuite &Suite)
      : Request(Request), Pool(Pool), Suite(Suite), Tests(Suite.Tests),
        SequentialRuns(Tests.size()), DormantUsage(Tests.size()),
        DetectedFlakyTests(Tests.size()) {}

  /// Returns the flaky tests. If there are any, the suite is left incomplete.
  std::vector<FlakyTest> runSuite();

private:
  RunSpec makeSequentialSpec(size_t Index) const;
  RunResult executeTest(Executor &TestExecutor, size_t Index,
                        ExecutionMode Mode,
                        bool CollectsCoverage = false) const;
  GoldenRun runAndClassify(Executor &TestExecutor, size_t Index,
                           ExecutionMode Mode);
  ExecutionMode getCheapestMode(size_t Index) const;
  void recordReferenceRun(Executor &TestExecutor, size_t Index);
  unsigned computeRepeatCount(const ResourceUsage &Usage) const;
  void selectExecutionMode(Executor &TestExecutor, size_t Index,
                           GoldenRun FirstRun);
  void retryCoverageRun(Executor &TestExecutor, size_t Index);
  void collectCaseCoverage(uint32_t Index);

  const GoldenRequest &Request;
  ExecutorPool &Pool;
  TestSuite &Suite;
  std::vector<SuiteTest> &Tests;
  std::vector<GoldenRun> SequentialRuns;
  std::vector<ResourceUsage> DormantUsage;
  std::vector<std::optional<FlakyTest>> DetectedFlakyTests;
};

RunSpec GoldenRunner::makeSequentialSpec(size_t Index) const {
  RunSpec Spec = Suite.makeRunSpec(Index);
  Spec.IsContinuation = Index > 0;
  if (!Request.SiteCount)
    return Spec;
  enableCoverage(Spec, Request.SiteCount);
  if (Tests[Index].Spec->IsNative)
    Spec.ServerFlags = FireLogCaseCoverage | FireTrackGlobals;
  return Spec;
}

RunResult GoldenRunner::executeTest(Executor &TestExecutor, size_t Index,
                                    ExecutionMode Mode,
                                    bool CollectsCoverage) const {
  bool IsContinuation = false;
  for (size_t I = 0; Mode == ExecutionMode::AfterPredecessors && I < Index;
       ++I) {
    if (!Tests[I].Baseline.LeavesFiles)
      continue;
    RunSpec PredecessorSpec = Suite.makeRunSpec(I);
    PredecessorSpec.IsContinuation = std::exchange(IsContinuation, true);
    TestExecutor.runCommand(PredecessorSpec);
  }
  RunSpec Spec =
      CollectsCoverage ? makeSequentialSpec(Index) : Suite.makeRunSpec(Index);
  Spec.IsContinuation = IsContinuation;
  if (Mode >= ExecutionMode::FilledStack)
    Spec.ServerFlags = FireFillStack;
  if (Mode == ExecutionMode::Forked)
    Spec.ServerFlags |= FireServeBeforeMain | FireTrackGlobals;
  return TestExecutor.runCommand(Spec);
}

GoldenRun GoldenRunner::runAndClassify(Executor &TestExecutor, size_t Index,
                                       ExecutionMode Mode) {
  RunResult Result = executeTest(TestExecutor, Index, Mode);
  if (Tests[Index].Spec->isServer())
    recordGoldenSession(Tests[Index], Result);
  Verdict Classification = classifyRun(TestExecutor, Tests[Index], Result);
  return {std::move(Result), std::move(Classification)};
}

ExecutionMode GoldenRunner::getCheapestMode(size_t Index) const {
  return Tests[Index].Baseline.NeedsPredecessors
             ? ExecutionMode::AfterPredecessors
         : !Tests[Index].Spec->IsNative ? ExecutionMode::Isolated
         : Request.UsesOptimizations    ? ExecutionMode::Forked
                                        : ExecutionMode::FilledStack;
}

/// The sequential run is the reference for all other runs.
void GoldenRunner::recordReferenceRun(Executor &TestExecutor, size_t Index) {
  SuiteTest &Test = Tests[Index];
  GoldenRun &FirstRun = SequentialRuns[Index];
  std::future PendingResult = std::async(std::launch::async, [&] {
    return TestExecutor.runCommand(makeSequentialSpec(Index));
  });
  if (!Test.Spec->WorkloadSpec &&
      PendingResult.wait_for(30s) == std::future_status::timeout)
    logInfo("{} has run for 30 s so far; to exclude slow tests, specify "
            "--tests, as in --tests 'ctest -E NAME'",
            Test.Spec->Name);
  FirstRun.Execution = PendingResult.get();
  Test.Baseline.IsGoogleTest = isGoogleTestOutput(FirstRun.Execution.Output);
  Test.Baseline.HasGoldenUbsanReport =
      (FirstRun.Execution.Output + FirstRun.Execution.ErrorOutput)
          .find(": runtime error: ") != std::string::npos;
  FirstRun.Classification = classifyRun(TestExecutor, Test, FirstRun.Execution);
  if (!Test.Spec->WorkloadSpec)
    return;
  if (!FirstRun.hasPassed())
    throwGoldenFailure(Test, FirstRun.Classification);
  Test.Baseline.ExpectedOutputs = getObservedOutputs(Test, FirstRun.Execution);
  for (size_t I = 0; I < FirstRun.Execution.CollectedFiles.size(); ++I)
    if (!FirstRun.Execution.CollectedFiles[I])
      throwGoldenFailure(Test,
                         {.Reason = "it does not write the declared output " +
                                    Test.Spec->WorkloadSpec->Outputs[I]});
}

/// Returns the number of dormant runs in addition to the coverage run. Cheap
/// tests get more.
unsigned GoldenRunner::computeRepeatCount(const ResourceUsage &Usage) const {
  if (Request.Config.GoldenRunCount)
    return Request.Config.GoldenRunCount - 1;
  Nanoseconds TimeBudget =
      Nanoseconds(60ms) / std::min<size_t>(Tests.size(), 4);
  return std::clamp<int64_t>(
      TimeBudget / std::max({Usage.CpuTime, Usage.WallTime / 8, 1ns}), 1, 12);
}

/// Finds the cheapest ExecutionMode in which the test always passes.
void GoldenRunner::selectExecutionMode(Executor &TestExecutor, size_t Index,
                                       GoldenRun FirstRun) {
  SuiteTest &Test = Tests[Index];
  std::optional<Verdict> Failure;
  if (!SequentialRuns[Index].hasPassed())
    Failure = SequentialRuns[Index].Classification;
  for (ExecutionMode Mode = getCheapestMode(Index);;
       FirstRun = runAndClassify(TestExecutor, Index, Mode)) {
    unsigned PassCount = 0, FailureCount = 0,
             RepeatCount = computeRepeatCount(FirstRun.Execution.Usage);
    // Distinguishing a failing test from a flaky one requires several failures.
    unsigned ConfirmationCount =
        FirstRun.Execution.Usage.WallTime > 2s ? 2 : std::max(RepeatCount, 5U);
    ResourceUsage &PeakUsage = DormantUsage[Index] = {};
    bool WereAllForked = true;
    for (GoldenRun CurrentRun = std::move(FirstRun);;
         CurrentRun = runAndClassify(TestExecutor, Index, Mode)) {
      const ResourceUsage &Usage = CurrentRun.Execution.Usage;
      ++(CurrentRun.hasPassed() ? PassCount : FailureCount);
      if (!CurrentRun.hasPassed())
        Failure = CurrentRun.Classification;
      PeakUsage = {std::max(PeakUsage.CpuTime, Usage.CpuTime),
                   std::max(PeakUsage.WallTime, Usage.WallTime),
                   std::max(PeakUsage.MemoryBytes, Usage.MemoryBytes),
                   std::max(PeakUsage.OutputBytes, Usage.OutputBytes),
                   std::max(PeakUsage.DiskBytes, Usage.DiskBytes),
                   std::max(PeakUsage.ProcessCount, Usage.ProcessCount),
                   std::max(PeakUsage.StallTime, Usage.StallTime)};
      WereAllForked &= CurrentRun.Execution.WasForked;
      if ((PassCount && FailureCount) ||
          PassCount + FailureCount >=
              (Failure ? ConfirmationCount : RepeatCount))
        break;
    }
    if (!FailureCount) {
      Test.Baseline.SupportsForkServer = WereAllForked;
      Test.Baseline.SupportsStackFill = Mode >= ExecutionMode::FilledStack;
      Test.Baseline.NeedsPredecessors =
          Mode == ExecutionMode::AfterPredecessors;
      if (!SequentialRuns[Index].hasPassed())
        retryCoverageRun(TestExecutor, Index);
      return;
    }
    bool HasPredecessors = std::any_of(Tests.begin(), Tests.begin() + Index,
                                       std::mem_fn(&SuiteTest::leavesFiles));
    if (!PassCount && (Mode > ExecutionMode::Isolated ||
                       (Mode == ExecutionMode::Isolated && HasPredecessors))) {
      Mode = ExecutionMode(int(Mode) - 1);
      continue;
    }
    if (!PassCount && !SequentialRuns[Index].hasPassed())
      throwGoldenFailure(Test, *Failure);
    DetectedFlakyTests[Index] = identifyFlakyTest(Test, *Failure);
    return;
  }
}

/// Retries a test that failed only in the coverage run, which is slower than
/// other runs.
void GoldenRunner::retryCoverageRun(Executor &TestExecutor, size_t Index) {
  SuiteTest &Test = Tests[Index];
  for (unsigned Attempt = 0; Attempt < 3; ++Attempt) {
    if (classifyTermination(Test,
                            executeTest(TestExecutor, Index,
                                        ExecutionMode::AfterPredecessors, true))
            .Result == Outcome::Masked) {
      DetectedFlakyTests[Index] =
          identifyFlakyTest(Test, SequentialRuns[Index].Classification);
      return;
    }
  }
  Test.Baseline.CoverageUnknown = true;
}

void GoldenRunner::collectCaseCoverage(uint32_t Index) {
  SuiteTest &Test = Tests[Index];
  Pool.runParallel(1, [&](Executor &TestExecutor, size_t) {
    listCases(TestExecutor, Test);
  });
  std::vector<RunResult> CaseResults(Test.Baseline.Cases.size());
  Pool.runParallel(CaseResults.size(), [&](Executor &TestExecutor, size_t I) {
    RunSpec Spec = Suite.makeRunSpec(Index, {uint32_t(I)});
    Suite.enableForkServer(Index, Spec, {});
    enableCoverage(Spec, Request.SiteCount);
    CaseResults[I] = TestExecutor.runCommand(Spec);
    // A filter may match other cases, or none.
    if (Test.Baseline.Framework->countExecutedCases(
            std::exchange(CaseResults[I].Output, {})) != 1)
      CaseResults[I].Termination = TerminationKind::Failed;
  });
  if (CaseResults.size() > 1 &&
      std::ranges::all_of(CaseResults, [](const RunResult &Result) {
        return Result.Termination == TerminationKind::Exited &&
               Result.StatusOrSignal == 0;
      }))
    addCaseCoverage(Suite, Index, CaseResults);
}

std::vector<FlakyTest> GoldenRunner::runSuite() {
  for (SuiteTest &Test : Tests)
    Test.Baseline.Limits = getGoldenLimits(Test);
  if (Tests[0].Spec->WorkloadSpec)
    Pool.runParallel(1, [&](Executor &TestExecutor, size_t) {
      Pool.restoreFiles();
      Tests[0].Baseline.LeftoverOutputs =
          findLeftoverOutputs(TestExecutor, Suite, 0);
    });
  // A workload's first run defines the expected output, so it must finish
  // before the others start.
  std::vector<std::optional<GoldenRun>> IsolatedRuns(Tests.size());
  Pool.runParallel(
      Tests[0].Spec->WorkloadSpec ? 1 : 1 + Tests.size(),
      [&](Executor &TestExecutor, size_t JobIndex) {
        if (JobIndex == 0) {
          for (size_t I = 0; I < Tests.size(); ++I)
            recordReferenceRun(TestExecutor, I);
        } else if (ExecutionMode Mode = getCheapestMode(JobIndex - 1);
                   Mode != ExecutionMode::AfterPredecessors) {
          IsolatedRuns[JobIndex - 1] =
              GoldenRun{executeTest(TestExecutor, JobIndex - 1, Mode)};
        }
      });
  // After one test has left files, only an isolated run shows whether a later
  // test does too.
  bool HasLeftoverFiles = false;
  for (size_t I = 0; I < Tests.size(); ++I) {
    if (IsolatedRuns[I])
      IsolatedRuns[I]->Classification =
          classifyTermination(Tests[I], IsolatedRuns[I]->Execution);
    bool UsesIsolatedRun =
        IsolatedRuns[I] && IsolatedRuns[I]->hasPassed() && HasLeftoverFiles;
    Tests[I].Baseline.LeavesFiles |=
        (UsesIsolatedRun ? *IsolatedRuns[I] : SequentialRuns[I])
            .Execution.HasLeftoverFiles;
    HasLeftoverFiles |= Tests[I].Baseline.LeavesFiles;
  }
  Pool.runParallel(Tests.size(), [&](Executor &TestExecutor, size_t I) {
    selectExecutionMode(
        TestExecutor, I,
        IsolatedRuns[I] ? std::move(*IsolatedRuns[I])
                        : runAndClassify(TestExecutor, I, getCheapestMode(I)));
  });
  std::vector<FlakyTest> FlakyTests;
  for (const std::optional<FlakyTest> &Flaky : DetectedFlakyTests)
    if (Flaky)
      FlakyTests.push_back(*Flaky);
  for (uint32_t I = 0; I < Tests.size() && FlakyTests.empty(); ++I) {
    SuiteTest &Test = Tests[I];
    if (!Test.Baseline.CoverageUnknown)
      addTestCoverage(Suite, I, SequentialRuns[I].Execution);
    if (Request.SiteCount && Request.UsesOptimizations &&
        !Test.Baseline.Framework && !Test.Baseline.CoverageUnknown &&
        !Test.Baseline.NeedsPredecessors && Test.Spec->IsNative)
      collectCaseCoverage(I);
    setBudgets(Test, DormantUsage[I], SequentialRuns[I].Execution.Usage,
               Request.Config.LimitOverrides);
  }
  if (Request.SiteCount && FlakyTests.empty() &&
      std::ranges::none_of(SequentialRuns, [](const GoldenRun &Run) {
        return Run.Execution.IsRuntimeAttached;
      }))
    throw Error(fmt::format("{} ran no program that FIRE has built",
                            Tests[0].Spec->WorkloadSpec
                                ? "workload " + Tests[0].Spec->Name
                                : "the tests"),
                ExitCode::BadTarget);
  return FlakyTests;
}

} // namespace

FlakyTest identifyFlakyTest(const SuiteTest &Test, const Verdict &Failure) {
  if (Failure.Result == Outcome::WrongOutput)
    throw Error(
        fmt::format(
            "workload {} varies from run to run with no fault enabled: {}\n{}"
            "In the fault file, specify `ignore:` with patterns of the "
            "lines that may vary, a `tolerance:` for numbers, or a "
            "custom `check:` command.",
            Test.Spec->Name, Failure.Reason, Failure.Output),
        ExitCode::BadTarget);
  if (Test.Spec->WorkloadSpec || Failure.Result == Outcome::Error)
    throwGoldenFailure(Test, Failure);
  // Only GoogleTest cases can be excluded individually.
  bool CanExcludeCase =
      Test.Spec->IsNative && Test.Spec->usesExitStatusOnly() &&
      Test.Baseline.IsGoogleTest && Failure.CaughtBy != Test.Spec->Name &&
      !std::ranges::count(Test.Baseline.FlakyCases, Failure.CaughtBy);
  return {
      Test.Spec->Name, CanExcludeCase ? Failure.CaughtBy : "",
      fmt::format("{}\n{}", Failure.Reason, getLastLines(Failure.Output, 10))};
}

TestSuite runGoldenPhase(const GoldenRequest &Request, ExecutorPool &Pool,
                         const TestSuite &Listed,
                         std::vector<FlakyTest> &FlakyTests) {
  for (;;) {
    TestSuite Suite = Listed;
    for (const FlakyTest &Flaky : FlakyTests) {
      auto It =
          std::ranges::find(Suite.Tests, Flaky.TestName, &SuiteTest::getName);
      if (It == Suite.Tests.end() || It->Spec->WorkloadSpec)
        continue;
      if (Flaky.CaseName.empty())
        Suite.Tests.erase(It);
      else
        It->Baseline.FlakyCases.push_back(Flaky.CaseName);
    }
    if (Suite.Tests.empty())
      throw Error(fmt::format("all tests are excluded: {} is flaky, as it both "
                              "passes and fails with no fault enabled",
                              FlakyTests.back().getName()),
                  ExitCode::BadTarget);
    std::vector<FlakyTest> NewFlakyTests;
    try {
      NewFlakyTests = GoldenRunner(Request, Pool, Suite).runSuite();
    } catch (const GoldenFailure &) {
      if (!Request.AllowsFallback || !Pool.tryFallBack())
        throw;
      continue;
    }
    if (NewFlakyTests.empty())
      return Suite;
    FlakyTests.insert(FlakyTests.end(), NewFlakyTests.begin(),
                      NewFlakyTests.end());
  }
}

} // namespace fire
