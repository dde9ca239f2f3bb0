// Executes one experiment: runs tests with the fault enabled, reruns suspected
// hangs to confirm them, and accumulates the sensor counts.
#pragma once

#include "results/Results.h"
#include "suite/TestSuite.h"

namespace fire {

/// Called with the test index and result of each run with the fault enabled.
using RunObserver = std::function<void(size_t, const RunResult &)>;

class FaultExecution {
public:
  /// \p Faults is empty for a variant, whose fault is compiled in.
  FaultExecution(Executor &TestExecutor, const TestSuite &Suite,
                 std::vector<FireFault> Faults)
      : TestExecutor(TestExecutor), Suite(Suite), Faults(std::move(Faults)) {}

  /// Runs \p Spec, which belongs to test \p Index, with the fault enabled.
  Verdict runTest(size_t Index, RunSpec Spec);
  /// Like runTest(), with the fault disabled.
  Verdict runControl(size_t Index, RunSpec Spec);
  /// Runs the tests in \p Order in new processes that share one filesystem, and
  /// stops at the first failure.
  Verdict runTestsInOrder(const std::vector<size_t> &Order);
  Verdict runAllTests();

  /// Records the externally computed \p TestVerdict as a run of test \p Index.
  Verdict recordVerdict(size_t Index, Verdict TestVerdict);

  /// Builds the experiment's result from \p LastVerdict, the verdict of
  /// LastRun.
  ExperimentResult finalizeResult(Verdict LastVerdict) const;

  RunResult LastRun; ///< The last run with the fault enabled.
  size_t LastTestIndex = 0;
  bool HasModifiedFiles = false;
  bool WasInjected = false; ///< In any run.
  bool RanAllTests = false;
  RunObserver Observer;
  /// Whether a test may end at its first failed GoogleTest case.
  std::function<bool(size_t)> StopsAtFailure;

private:
  void setServerFlags(size_t Index, RunSpec &Spec) const;
  RunResult repeatRun(const RunSpec &Spec);
  bool tryExtendCpuBudget(RunSpec &Spec);

  Executor &TestExecutor;
  const TestSuite &Suite;
  std::vector<FireFault> Faults;
  /// The runs to replay before a continuation run can be repeated.
  std::vector<RunSpec> PrecedingRuns;
  Verdict Totals;
};

std::vector<FireFault> getFaultSettings(const Fault &TargetFault);

/// Returns \p Faults with triggers that count every hit but never fire.
std::vector<FireFault> disarmTriggers(std::vector<FireFault> Faults);

} // namespace fire
