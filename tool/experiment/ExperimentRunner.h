// Computes a fault's verdict with as few runs as is safe: only the tests that
// cover its site, in priority order. Falls back to a full run where a subset of
// a suite might behave differently in isolation.
#pragma once

#include "experiment/FaultExecution.h"
#include "experiment/TestPrioritizer.h"
#include "golden/Golden.h"

#include <map>

namespace fire {

class ScriptAnalysis;

/// All methods except analyzeScripts() are thread-safe.
class ExperimentRunner {
public:
  ExperimentRunner(const TestSuite &Suite, bool UseShortcuts)
      : Suite(Suite), UseShortcuts(UseShortcuts),
        Histories(Suite.Tests.size()) {}

  /// Returns the result if the golden run's coverage determines it.
  std::optional<ExperimentResult> predictResult(const Fault &TargetFault) const;

  /// \p Hint names a test or case to run first. Throws FlakyTest if a test
  /// fails with no fault.
  ExperimentResult runExperiment(Executor &TestExecutor,
                                 const Fault &TargetFault,
                                 const std::string &Hint = "",
                                 RunObserver Observer = {});

  /// Analyzes each script that covers enough of \p Faults to amortize the cost.
  void analyzeScripts(const GoldenRequest &Request, ExecutorPool &Pool,
                      const BuildResult &ProjectBuild,
                      const std::vector<const Fault *> &Faults);

  /// Returns each test's coverage of the sites of \p TargetFault, in test
  /// order.
  std::vector<SiteCoverage> getCoverage(const Fault &TargetFault) const;

  /// Returns the maximum per-test hit count of the first site of
  /// \p TargetFault.
  uint64_t countHits(Executor &TestExecutor, const Fault &TargetFault) const;

private:
  class TestSearch;
  struct TestHistory {
    bool IsOrderDependent = false; ///< Its cases fail in isolation.
    /// A complete run has shown that a failed case makes the program fail.
    bool PropagatesFailure = false;
    std::map<uint32_t, bool> PassesAlone;
    std::shared_ptr<ScriptAnalysis> Analysis;
    uint64_t CatchCount = 0;
    std::chrono::system_clock::time_point LastControlTime;
  };

  ExperimentResult finalizeResult(Executor &TestExecutor,
                                  FaultExecution &Execution,
                                  const Verdict &LastVerdict);

  const TestSuite &Suite;
  bool UseShortcuts;
  TestPrioritizer Prioritizer;
  std::mutex Mutex;
  std::vector<TestHistory> Histories; ///< Indexed by test.
};

} // namespace fire
