// Classifies a fault against a test script, such as `make check`, by running
// the script's programs directly, with the same shortcuts as other tests.
#pragma once

#include "experiment/ExperimentRunner.h"
#include "golden/ScriptPrograms.h"

#include <set>

namespace fire {

/// Thread-safe.
class ScriptAnalysis {
public:
  /// Returns null if test \p Index of \p OuterSuite should run unsplit, given
  /// that it covers \p FaultCount faults.
  static std::shared_ptr<ScriptAnalysis>
  analyzeScript(const GoldenRequest &Request, ExecutorPool &Pool,
                const BuildResult &ProjectBuild, const TestSuite &OuterSuite,
                size_t Index, size_t FaultCount);

  ScriptAnalysis(const TestSuite &OuterSuite, size_t Index,
                 ScriptPrograms ProgramSet, TestSuite InnerSuite);

  /// Returns the script's verdict, or nullopt if the script itself must run.
  std::optional<Verdict> classifyFault(Executor &TestExecutor,
                                       const Fault &TargetFault,
                                       const std::string &Hint);

private:
  bool matchesGoldenRun(size_t ProgramIndex, const RunResult &Run) const;
  bool causesScriptFailure(Executor &TestExecutor, size_t ProgramIndex,
                           const RunResult &Run);

  const TestSuite &OuterSuite;
  size_t Index;
  ScriptPrograms ProgramSet;
  TestSuite InnerSuite;
  ExperimentRunner Runner{InnerSuite, true};
  /// The output lines of each program's golden run.
  std::vector<std::set<std::string_view>> GoldenLines;
  std::mutex Mutex;
  std::map<std::pair<size_t, int>, bool> FailsOnStatus;
};

} // namespace fire
