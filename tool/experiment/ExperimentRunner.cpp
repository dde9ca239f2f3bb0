#include "experiment/ExperimentRunner.h"

#include "experiment/ScriptAnalysis.h"
#include "suite/TestFramework.h"

#include <algorithm>
#include <bit>

using namespace std::chrono_literals;

namespace fire {

/// SiteCoverage::ValueDiffers is valid only for a single permanent fault.
static bool isSinglePermanentFault(const Fault &TargetFault) {
  return TargetFault.Parts.size() == 1 && TargetFault.isPermanent();
}

/// Returns true if a run with \p TargetFault is identical to the golden run up
/// to a known hit.
static bool triggersAtKnownHit(const Fault &TargetFault) {
  const FireTrigger &Trigger = TargetFault.Parts[0].RuntimeFault.Trigger;
  return TargetFault.Parts.size() == 1 && Trigger.FirstHit && !Trigger.FromNs &&
         !Trigger.UntilNs;
}

std::vector<SiteCoverage>
ExperimentRunner::getCoverage(const Fault &TargetFault) const {
  std::map<uint32_t, SiteCoverage> CoverageMap;
  for (const FaultPart &Part : TargetFault.Parts) {
    auto It = Suite.CoverageBySite.find(Part.RuntimeFault.SiteId);
    if (It == Suite.CoverageBySite.end())
      continue;
    for (const SiteCoverage &Entry : It->second) {
      SiteCoverage &Merged =
          CoverageMap.emplace(Entry.TestIndex, Entry).first->second;
      Merged.IsBeforeMain |= Entry.IsBeforeMain;
      // Hits are counted from process start, so the test must run all its
      // cases.
      if (!isSinglePermanentFault(TargetFault))
        Merged = {Entry.TestIndex, true, Merged.IsBeforeMain};
    }
  }
  for (uint32_t I = 0; I < Suite.Tests.size(); ++I)
    if (Suite.Tests[I].Baseline.CoverageUnknown)
      CoverageMap[I] = {I, true, true};
  std::vector<SiteCoverage> Result;
  Result.reserve(CoverageMap.size());
  for (auto &[Index, Entry] : CoverageMap)
    Result.push_back(std::move(Entry));
  return Result;
}

std::optional<ExperimentResult>
ExperimentRunner::predictResult(const Fault &TargetFault) const {
  if (!UseShortcuts || !TargetFault.isSwitched())
    return {};
  std::vector<SiteCoverage> CoverageByTest = getCoverage(TargetFault);
  if (CoverageByTest.empty())
    return ExperimentResult{{Outcome::NotReached}};
  if (std::ranges::none_of(CoverageByTest, &SiteCoverage::ValueDiffers))
    return ExperimentResult{{Outcome::Masked, "", "it never changes a value"}};
  return {};
}

uint64_t ExperimentRunner::countHits(Executor &TestExecutor,
                                     const Fault &TargetFault) const {
  uint64_t MaxHits = 0;
  for (const SiteCoverage &Entry : getCoverage(TargetFault)) {
    FaultExecution DryRun(TestExecutor, Suite,
                          disarmTriggers(getFaultSettings(TargetFault)));
    Verdict LastVerdict =
        DryRun.runTestsInOrder(Suite.getRunSequence(Entry.TestIndex));
    if (LastVerdict.Result != Outcome::Masked)
      throw identifyFlakyTest(Suite.Tests[DryRun.LastTestIndex], LastVerdict);
    MaxHits = std::max(MaxHits, DryRun.LastRun.Sensors[0].HitCount);
  }
  return MaxHits;
}

void ExperimentRunner::analyzeScripts(
    const GoldenRequest &Request, ExecutorPool &Pool,
    const BuildResult &ProjectBuild, const std::vector<const Fault *> &Faults) {
  if (!UseShortcuts ||
      std::ranges::all_of(Suite.Tests, [](const SuiteTest &Test) {
        return Test.Spec->IsNative;
      }))
    return;
  std::vector<size_t> FaultCounts(Histories.size());
  for (const Fault *TargetFault : Faults)
    for (const SiteCoverage &Entry : getCoverage(*TargetFault))
      FaultCounts[Entry.TestIndex] += Entry.ValueDiffers;
  for (size_t I = 0; I < Histories.size(); ++I)
    if (!Histories[I].Analysis)
      Histories[I].Analysis = ScriptAnalysis::analyzeScript(
          Request, Pool, ProjectBuild, Suite, I, FaultCounts[I]);
}

/// Searches for a test that catches one fault.
class ExperimentRunner::TestSearch {
public:
  TestSearch(ExperimentRunner &Runner, Executor &TestExecutor,
             FaultExecution &Execution, const Fault &TargetFault,
             const std::string &Hint);
  Verdict findCatchingTest();

private:
  struct Candidate {
    TestUnit Unit;
    Nanoseconds Cost;
    double Priority = 0;
  };
  /// The state of the search for one test.
  struct TestSearchState {
    const SiteCoverage *CoverageEntry = nullptr;
    Nanoseconds BatchBudget{}; ///< For the next batch of cases.
    Nanoseconds SpentTime{}, RemainingCost{};
    bool NeedsFullRun = false, IsFinished = false;
  };

  bool hasFileDependencies() const;
  bool tryConsumeBudget(Nanoseconds Cost);
  Verdict runFullTest(uint32_t Index);
  Verdict runBatch(size_t FirstIndex);
  bool passesWithoutFault(uint32_t Index, const std::vector<uint32_t> &Cases,
                          std::optional<uint32_t> CatchingCase);
  std::optional<uint32_t> findCase(uint32_t Index,
                                   const std::string &Name) const;
  RunSpec makeRunSpec(uint32_t Index, const std::vector<uint32_t> &Cases) const;

  ExperimentRunner &Runner;
  const TestSuite &Suite;
  Executor &TestExecutor;
  FaultExecution &Execution;
  const Fault &InjectedFault;
  const std::string &Hint;
  const Site &FaultSite;
  bool CanForkAtInjection;
  std::vector<SiteCoverage> CoverageByTest;
  std::map<uint32_t, TestSearchState> StateByTest;
  std::vector<Candidate> Queue;
  std::vector<bool> IsTried;
  std::vector<TestUnit> MissedUnits;
  Nanoseconds SearchBudget{}; ///< Remaining; see tryConsumeBudget().
};

/// Estimates the test framework's startup time, before the first case.
static Nanoseconds estimateStartupCost(const SuiteTest &CurrentTest) {
  return 1ms + 3us * CurrentTest.Baseline.Cases.size();
}

ExperimentRunner::TestSearch::TestSearch(ExperimentRunner &Runner,
                                         Executor &TestExecutor,
                                         FaultExecution &Execution,
                                         const Fault &TargetFault,
                                         const std::string &Hint)
    : Runner(Runner), Suite(Runner.Suite), TestExecutor(TestExecutor),
      Execution(Execution), InjectedFault(TargetFault), Hint(Hint),
      FaultSite(TargetFault.getSite()),
      CanForkAtInjection(triggersAtKnownHit(TargetFault)),
      CoverageByTest(Runner.getCoverage(TargetFault)) {
  for (const SiteCoverage &Entry : CoverageByTest) {
    if (!Entry.ValueDiffers)
      continue;
    const SuiteTest &CoveringTest = Suite.Tests[Entry.TestIndex];
    std::scoped_lock Lock(Runner.Mutex);
    TestSearchState &State = StateByTest[Entry.TestIndex] = {
        &Entry, estimateStartupCost(CoveringTest)};
    State.NeedsFullRun =
        Entry.DiffersOutsideCases || !CoveringTest.Baseline.IsStateless;
    if (Entry.CaseIndices.empty() || Entry.IsBeforeMain ||
        CoveringTest.Baseline.NeedsPredecessors ||
        Runner.Histories[Entry.TestIndex].IsOrderDependent) {
      Queue.push_back({{Entry.TestIndex}, CoveringTest.Baseline.Cost});
      continue;
    }
    for (uint32_t Case : Entry.CaseIndices) {
      Queue.push_back(
          {{Entry.TestIndex, Case}, CoveringTest.Baseline.Cases[Case].Cost});
      State.RemainingCost += Queue.back().Cost;
    }
  }
  std::vector<TestUnit> Units(Queue.size());
  std::ranges::transform(Queue, Units.begin(), &Candidate::Unit);
  std::vector<double> Probabilities =
      Runner.Prioritizer.estimateCatchProbabilities(FaultSite, Units);
  for (size_t I = 0; I < Queue.size(); ++I) {
    const SuiteTest &CoveringTest = Suite.Tests[Units[I].TestIndex];
    bool IsHinted =
        Hint == (Units[I].CaseIndex == TestUnit::AllCases
                     ? CoveringTest.Spec->Name
                     : CoveringTest.Baseline.Cases[Units[I].CaseIndex].Name);
    Queue[I].Priority =
        IsHinted ? 1
                 : Probabilities[I] / double((Queue[I].Cost + 200us).count());
  }
  std::ranges::stable_sort(Queue, std::greater(), &Candidate::Priority);
  IsTried.resize(Queue.size());
}

RunSpec ExperimentRunner::TestSearch::makeRunSpec(
    uint32_t Index, const std::vector<uint32_t> &Cases) const {
  RunSpec Spec = Suite.makeRunSpec(Index, Cases);
  if (!StateByTest.at(Index).CoverageEntry->IsBeforeMain)
    Suite.enableForkServer(Index, Spec, Cases);
  // For a test under 3 ms, starting a fork server costs more than it saves.
  if (Spec.ServerFlags && CanForkAtInjection &&
      Suite.Tests[Index].Baseline.Cost > 3ms &&
      !Suite.Tests[Index].Baseline.Framework)
    Spec.ServerFlags |= FireServeAtInjection;
  return Spec;
}

std::optional<uint32_t>
ExperimentRunner::TestSearch::findCase(uint32_t Index,
                                       const std::string &Name) const {
  const std::vector<TestCase> &Cases = Suite.Tests[Index].Baseline.Cases;
  auto It = std::ranges::find(Cases, Name, &TestCase::Name);
  if (It == Cases.end())
    return {};
  return It - Cases.begin();
}

Verdict ExperimentRunner::TestSearch::runFullTest(uint32_t Index) {
  StateByTest[Index].IsFinished = true;
  std::optional<Verdict> ScriptVerdict;
  if (ScriptAnalysis *Analysis = Runner.Histories[Index].Analysis.get())
    ScriptVerdict = Analysis->classifyFault(TestExecutor, InjectedFault, Hint);
  if (!ScriptVerdict && !tryConsumeBudget(Suite.Tests[Index].Baseline.Cost))
    return {Outcome::Masked};
  Verdict LastVerdict =
      ScriptVerdict ? Execution.recordVerdict(Index, *ScriptVerdict)
      : Suite.Tests[Index].Baseline.NeedsPredecessors
          ? Execution.runTestsInOrder(Suite.getRunSequence(Index))
          : Execution.runTest(Index, makeRunSpec(Index, {}));
  if (!isCaught(LastVerdict.Result)) {
    MissedUnits.push_back({Index});
    return LastVerdict;
  }
  Runner.Prioritizer.recordCatch(FaultSite, MissedUnits, {Index});
  if (std::optional<uint32_t> Case = findCase(Index, LastVerdict.CaughtBy))
    Runner.Prioritizer.recordCatch(FaultSite, {}, {Index, *Case});
  return LastVerdict;
}

/// Returns true if \p Cases pass with no fault, which shows that the fault
/// caused their failure and running them in isolation did not.
bool ExperimentRunner::TestSearch::passesWithoutFault(
    uint32_t Index, const std::vector<uint32_t> &Cases,
    std::optional<uint32_t> CatchingCase) {
  auto Passes = [&](const std::vector<uint32_t> &Subset) {
    return Execution.runControl(Index, makeRunSpec(Index, Subset)).Result ==
           Outcome::Masked;
  };
  if (!CatchingCase ||
      (Cases.size() > 1 && !Suite.Tests[Index].Baseline.IsStateless))
    return Passes(Cases);
  std::map<uint32_t, bool> &PassesAlone = Runner.Histories[Index].PassesAlone;
  std::unique_lock Lock(Runner.Mutex);
  if (auto It = PassesAlone.find(*CatchingCase); It != PassesAlone.end())
    return It->second;
  Lock.unlock();
  bool Passed = Passes({*CatchingCase});
  Lock.lock();
  return PassesAlone[*CatchingCase] = Passed;
}

/// Runs the highest-priority untried cases of one test in one process. Batch
/// sizes grow geometrically, which bounds the cost of both process starts and
/// unnecessary cases.
Verdict ExperimentRunner::TestSearch::runBatch(size_t FirstIndex) {
  uint32_t Index = Queue[FirstIndex].Unit.TestIndex;
  const SuiteTest &CoveringTest = Suite.Tests[Index];
  TestSearchState &State = StateByTest[Index];
  if (State.NeedsFullRun && State.SpentTime > CoveringTest.Baseline.Cost / 8)
    return runFullTest(Index);
  std::vector<uint32_t> Cases;
  Nanoseconds Cost{};
  size_t FilterLength = 0;
  bool IncludesAllRemaining =
      State.RemainingCost < 2 * State.BatchBudget && !State.NeedsFullRun;
  for (size_t I = FirstIndex; I < Queue.size(); ++I) {
    if (Queue[I].Unit.TestIndex != Index)
      continue;
    // The kernel limits one argument to 128 kB.
    FilterLength +=
        CoveringTest.Baseline.Cases[Queue[I].Unit.CaseIndex].Name.size() + 1;
    if (I > FirstIndex &&
        (FilterLength > 60'000 ||
         (!IncludesAllRemaining && Cost + Queue[I].Cost > State.BatchBudget)))
      break;
    IsTried[I] = true;
    Cases.push_back(Queue[I].Unit.CaseIndex);
    Cost += Queue[I].Cost;
  }
  std::ranges::sort(Cases);
  State.SpentTime += Cost + estimateStartupCost(CoveringTest);
  State.RemainingCost -= Cost;
  State.BatchBudget *= 5;
  if (!tryConsumeBudget(Cost))
    return {Outcome::Masked};

  // What a case reads from a new heap block depends on the cases before it. The
  // pattern exposes such a read, and only a full run can then decide.
  RunSpec Spec = makeRunSpec(Index, Cases), FilledSpec = Spec;
  if (CoveringTest.Baseline.SupportsStackFill && !State.NeedsFullRun)
    FilledSpec.ServerFlags |= FireFillHeap;
  Verdict LastVerdict = Execution.runTest(Index, FilledSpec);
  if (FilledSpec.ServerFlags != Spec.ServerFlags &&
      isCaught(LastVerdict.Result) &&
      Execution.LastRun.Termination != TerminationKind::CpuTimeout) {
    State.NeedsFullRun = true;
    LastVerdict = Execution.runTest(Index, Spec);
  }
  const RunResult &Run = Execution.LastRun;
  bool MarksCases = CoveringTest.Baseline.Framework->marksCases();
  // A framework may also fail a run whose cases were all skipped.
  if (LastVerdict.Result == Outcome::Detected &&
      !findCase(Index, LastVerdict.CaughtBy))
    return runFullTest(Index);
  if (isCaught(LastVerdict.Result) && Cases.size() == 1 && !MarksCases)
    LastVerdict.CaughtBy = CoveringTest.Baseline.Cases[Cases[0]].Name;
  std::optional<uint32_t> CatchingCase = findCase(Index, LastVerdict.CaughtBy);
  for (uint32_t Case : Cases)
    if (!CatchingCase || Case < *CatchingCase)
      MissedUnits.push_back({Index, Case});
  if (LastVerdict.Result == Outcome::Error)
    return LastVerdict;
  if (LastVerdict.Result == Outcome::Masked) {
    State.NeedsFullRun |= !Run.GlobalsUnchanged || Run.HasLeftoverFiles ||
                          !Run.Sensors[0].HitCount ||
                          CoveringTest.Baseline.Framework->countExecutedCases(
                              Run.Output) != Cases.size();
    return LastVerdict;
  }
  if (Run.Sensors[0].InjectionCount &&
      passesWithoutFault(Index, Cases, CatchingCase)) {
    Runner.Prioritizer.recordCatch(FaultSite, MissedUnits,
                                   {Index, CatchingCase.value_or(Cases[0])});
    return LastVerdict;
  }
  {
    std::scoped_lock Lock(Runner.Mutex);
    Runner.Histories[Index].IsOrderDependent = true;
  }
  return runFullTest(Index);
}

/// Returns true if an uncaught fault requires a run of all tests in order. A
/// later test may read files that a faulty run wrote or did not write, and a
/// test run in isolation may depend on files that an earlier test writes.
bool ExperimentRunner::TestSearch::hasFileDependencies() const {
  return !StateByTest.empty() &&
         (((Execution.HasModifiedFiles ||
            Suite.Tests[StateByTest.begin()->first].leavesFiles()) &&
           StateByTest.begin()->first + 1 < Suite.Tests.size()) ||
          std::any_of(Suite.Tests.begin(),
                      Suite.Tests.begin() + StateByTest.rbegin()->first,
                      std::mem_fn(&SuiteTest::leavesFiles)));
}

/// Subtracts \p Cost from SearchBudget. Returns false if \p Cost exceeds it and
/// file dependencies will force a full suite run.
bool ExperimentRunner::TestSearch::tryConsumeBudget(Nanoseconds Cost) {
  if (Cost > SearchBudget && hasFileDependencies())
    return false;
  SearchBudget -= Cost;
  return true;
}

Verdict ExperimentRunner::TestSearch::findCatchingTest() {
  for (const SuiteTest &CurrentTest : Suite.Tests)
    SearchBudget += CurrentTest.Baseline.Cost / 3;
  Verdict LastVerdict{Outcome::Masked};
  for (size_t I = 0; I < Queue.size() && LastVerdict.Result == Outcome::Masked;
       ++I) {
    TestUnit Unit = Queue[I].Unit;
    if (!IsTried[I] && !StateByTest[Unit.TestIndex].IsFinished)
      LastVerdict = Unit.CaseIndex == TestUnit::AllCases
                        ? runFullTest(Unit.TestIndex)
                        : runBatch(I);
  }
  for (auto &[Index, State] : StateByTest)
    if (LastVerdict.Result == Outcome::Masked && State.NeedsFullRun &&
        !State.IsFinished)
      LastVerdict = runFullTest(Index);
  return LastVerdict.Result == Outcome::Masked && hasFileDependencies()
             ? Execution.runAllTests()
             : LastVerdict;
}

/// Builds the result, and periodically verifies that the catching test still
/// passes with no fault.
ExperimentResult ExperimentRunner::finalizeResult(Executor &TestExecutor,
                                                  FaultExecution &Execution,
                                                  const Verdict &LastVerdict) {
  ExperimentResult Result = Execution.finalizeResult(LastVerdict);
  if (!isCaught(LastVerdict.Result))
    return Result;
  size_t Index = Execution.LastTestIndex;
  const SuiteTest &CatchingTest = Suite.Tests[Index];
  auto CurrentTime = std::chrono::system_clock::now();
  std::unique_lock Lock(Mutex);
  TestHistory &History = Histories[Index];
  History.PropagatesFailure |=
      UseShortcuts && LastVerdict.Result == Outcome::Detected &&
      CatchingTest.Baseline.Framework &&
      CatchingTest.Baseline.Framework->marksCases() &&
      Execution.LastRun.Output.contains(" FAILED TEST");
  bool IsControlDue = false;
  if (LastVerdict.Result == Outcome::WrongOutput) {
    // Output that contains a timestamp differs only after the clock advances to
    // the next second.
    IsControlDue =
        floor<std::chrono::seconds>(CurrentTime) > History.LastControlTime &&
        CurrentTime > History.LastControlTime + 20 * CatchingTest.Baseline.Cost;
  } else if (CatchingTest.Baseline.Cases.empty() ||
             CatchingTest.Baseline.Cost < 100ms) {
    ++History.CatchCount;
    IsControlDue = std::has_single_bit(History.CatchCount) &&
                   std::countr_zero(History.CatchCount) % 2 == 0;
  }
  if (!IsControlDue)
    return Result;
  History.LastControlTime = CurrentTime;
  Lock.unlock();
  FaultExecution ControlRun(TestExecutor, Suite, {});
  Verdict ControlVerdict =
      ControlRun.runTestsInOrder(Suite.getRunSequence(Index));
  if (isCaught(ControlVerdict.Result))
    throw identifyFlakyTest(Suite.Tests[ControlRun.LastTestIndex],
                            ControlVerdict);
  return Result;
}

ExperimentResult ExperimentRunner::runExperiment(Executor &TestExecutor,
                                                 const Fault &TargetFault,
                                                 const std::string &Hint,
                                                 RunObserver Observer) {
  if (std::optional<ExperimentResult> Prediction = predictResult(TargetFault))
    return *Prediction;
  FaultExecution Execution(TestExecutor, Suite, getFaultSettings(TargetFault));
  Execution.Observer = std::move(Observer);
  Execution.StopsAtFailure = [this](size_t Index) {
    std::scoped_lock Lock(Mutex);
    return Histories[Index].PropagatesFailure;
  };
  Verdict LastVerdict = UseShortcuts ? TestSearch(*this, TestExecutor,
                                                  Execution, TargetFault, Hint)
                                           .findCatchingTest()
                                     : Execution.runAllTests();
  // A failure with no injection means that the test is flaky. The exception is
  // an exceeded limit, which the golden run was too short to calibrate.
  if (isCaught(LastVerdict.Result) && !Execution.WasInjected) {
    LastVerdict = Execution.runAllTests();
    if (isCaught(LastVerdict.Result) && !Execution.WasInjected &&
        LastVerdict.Result != Outcome::Hang &&
        LastVerdict.Result != Outcome::Exhausted)
      throw identifyFlakyTest(Suite.Tests[Execution.LastTestIndex],
                              LastVerdict);
  }
  return finalizeResult(TestExecutor, Execution, LastVerdict);
}

} // namespace fire
