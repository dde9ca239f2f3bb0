#include "experiment/FaultExecution.h"

#include "oracle/Oracle.h"
#include "suite/TestFramework.h"

#include <numeric>

using namespace std::chrono_literals;

namespace fire {

std::vector<FireFault> getFaultSettings(const Fault &TargetFault) {
  std::vector<FireFault> Settings;
  Settings.reserve(TargetFault.Parts.size());
  for (const FaultPart &Part : TargetFault.Parts)
    Settings.push_back(Part.RuntimeFault);
  return Settings;
}

std::vector<FireFault> disarmTriggers(std::vector<FireFault> Faults) {
  for (FireFault &RuntimeFault : Faults)
    RuntimeFault.Trigger.FirstHit = UINT64_MAX;
  return Faults;
}

void FaultExecution::setServerFlags(size_t Index, RunSpec &Spec) const {
  const SuiteTest &CurrentTest = Suite.Tests[Index];
  if (!CurrentTest.Baseline.SupportsStackFill)
    return;
  // Fill the stack so that values read from uninitialized locals do not depend
  // on shortcuts.
  Spec.ServerFlags |= FireFillStack;
  if (StopsAtFailure && StopsAtFailure(Index))
    Spec.ServerFlags |= FireStopAtFailure;
}

/// Reruns \p Spec, first recreating the files that its original run started
/// with.
RunResult FaultExecution::repeatRun(const RunSpec &Spec) {
  if (Spec.IsContinuation) {
    for (RunSpec Preceding : PrecedingRuns) {
      Preceding.Faults = Spec.Faults;
      TestExecutor.runCommand(Preceding);
    }
  }
  RunResult Result = TestExecutor.runCommand(Spec);
  Totals.Seconds += double(Result.Usage.CpuTime.count()) / 1e9;
  return Result;
}

/// An enabled probe costs more CPU time than the coverage run measures. If that
/// overhead alone may have exhausted the CPU budget of \p Spec, extends the
/// budget in proportion to a dry run's CPU time and returns true.
bool FaultExecution::tryExtendCpuBudget(RunSpec &Spec) {
  constexpr Nanoseconds MaxCostPerHit = 200ns;
  uint64_t Hits = 0;
  for (const FireSensor &Sensor : LastRun.Sensors)
    Hits += Sensor.HitCount;
  if (Hits < uint64_t(50ms / MaxCostPerHit))
    return false;
  RunSpec DryRunSpec = Spec;
  DryRunSpec.Faults = disarmTriggers(Faults);
  DryRunSpec.Limits.CpuTime /= 3;
  DryRunSpec.Limits.GoldenOutputBytes = 0;
  if (repeatRun(DryRunSpec).Termination != TerminationKind::CpuTimeout)
    return false;
  DryRunSpec.Limits.CpuTime = DryRunSpec.Limits.WallTime = {};
  Nanoseconds DryRunTime = repeatRun(DryRunSpec).Usage.CpuTime;
  Spec.Limits.CpuTime += 4 * DryRunTime;
  Spec.Limits.WallTime += 80 * DryRunTime;
  return true;
}

Verdict FaultExecution::runTest(size_t Index, RunSpec Spec) {
  Spec.Faults = Faults;
  setServerFlags(Index, Spec);
  if (!Spec.IsContinuation)
    PrecedingRuns.clear();
  LastRun = TestExecutor.runCommand(Spec);
  LastTestIndex = Index;
  Totals.Seconds += double(LastRun.Usage.CpuTime.count()) / 1e9;
  if (LastRun.Termination == TerminationKind::WallTimeout ||
      LastRun.Termination == TerminationKind::Failed ||
      (LastRun.Termination == TerminationKind::CpuTimeout &&
       tryExtendCpuBudget(Spec)))
    LastRun = repeatRun(Spec);
  PrecedingRuns.push_back(std::move(Spec));
  HasModifiedFiles |= LastRun.HasLeftoverFiles;
  if (Observer)
    Observer(Index, LastRun);

  std::string SampleText;
  for (const FireSensor &Sensor : LastRun.Sensors) {
    Totals.Hits += Sensor.HitCount;
    Totals.Injections += Sensor.InjectionCount;
    WasInjected |= Sensor.InjectionCount != 0;
    // A mutant has no value samples.
    if (*Faults[&Sensor - LastRun.Sensors.data()].Model)
      for (size_t I = 0;
           I < std::min<uint64_t>(Sensor.InjectionCount, FireMaxSamples); ++I)
        SampleText += describeSample(Sensor.Samples[I]) + '\n';
  }
  if (!SampleText.empty())
    Totals.Injected = std::move(SampleText);
  return classifyRun(TestExecutor, Suite.Tests[Index], LastRun);
}

Verdict FaultExecution::recordVerdict(size_t Index, Verdict TestVerdict) {
  LastTestIndex = Index;
  WasInjected |= TestVerdict.Injections != 0;
  Totals.Hits += TestVerdict.Hits;
  Totals.Injections += TestVerdict.Injections;
  Totals.Seconds += TestVerdict.Seconds;
  Totals.Injected = TestVerdict.Injected;
  return TestVerdict;
}

Verdict FaultExecution::runControl(size_t Index, RunSpec Spec) {
  Spec.Faults.clear();
  setServerFlags(Index, Spec);
  return classifyRun(TestExecutor, Suite.Tests[Index], repeatRun(Spec));
}

Verdict FaultExecution::runTestsInOrder(const std::vector<size_t> &Order) {
  Verdict LastVerdict;
  for (size_t Index : Order) {
    RunSpec Spec = Suite.makeRunSpec(Index);
    Spec.IsContinuation = Index != Order.front();
    LastVerdict = runTest(Index, Spec);
    if (LastVerdict.Result != Outcome::Masked)
      break;
  }
  return LastVerdict;
}

Verdict FaultExecution::runAllTests() {
  std::vector<size_t> Order(Suite.Tests.size());
  std::iota(Order.begin(), Order.end(), 0);
  RanAllTests = true;
  Totals = {.Seconds = Totals.Seconds};
  return runTestsInOrder(Order);
}

ExperimentResult FaultExecution::finalizeResult(Verdict LastVerdict) const {
  LastVerdict.Hits = Totals.Hits;
  LastVerdict.Injections = Totals.Injections;
  LastVerdict.Injected = Totals.Injected;
  LastVerdict.Seconds = Totals.Seconds;
  if (!WasInjected && !Faults.empty()) {
    LastVerdict.RecoverySeconds = NoRecovery;
    if (isCaught(LastVerdict.Result)) {
      LastVerdict.Reason = fmt::format(
          "{} failed although the fault was never injected: {}",
          Suite.Tests[LastTestIndex].Spec->Name, LastVerdict.Reason);
      LastVerdict.CaughtBy = "";
      LastVerdict.Result = Outcome::Error;
    } else if (LastVerdict.Result == Outcome::Masked) {
      LastVerdict.Result = Outcome::NotReached;
      LastVerdict.Reason = LastVerdict.Hits ? "the trigger never fired" : "";
    }
  }
  std::string CatchingTestName =
      isCaught(LastVerdict.Result) ? Suite.Tests[LastTestIndex].Spec->Name : "";
  return {std::move(LastVerdict), CatchingTestName, RanAllTests};
}

} // namespace fire
