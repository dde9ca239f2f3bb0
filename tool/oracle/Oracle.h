// An oracle decides whether a run failed. Outcome::Masked means that it showed
// no failure; the caller determines whether a fault was injected.
#pragma once

#include "results/Results.h"
#include "suite/TestSuite.h"

namespace fire {

class Oracle {
public:
  virtual ~Oracle() = default;
  /// \p TestExecutor still has the files that \p Run left.
  virtual Verdict classify(Executor &TestExecutor, const SuiteTest &Test,
                           const RunResult &Run) const = 0;
};

/// Uses limits, signals, the exit status and CTest's properties.
const Oracle &getExitOracle();
/// Also compares a workload's outputs with those of its golden run.
const Oracle &getOutputOracle();
/// Also runs a workload's `check` command.
const Oracle &getCommandOracle();
/// Compares what a server's clients saw with the golden runs.
const Oracle &getServerOracle();

/// Classifies \p Run with the oracle that suits \p Test.
Verdict classifyRun(Executor &TestExecutor, const SuiteTest &Test,
                    const RunResult &Run);

} // namespace fire
