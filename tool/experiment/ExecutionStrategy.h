// A way to obtain the results of a batch of experiments. Each strategy is one
// file.
#pragma once

#include "experiment/ExperimentRunner.h"
#include "experiment/VariantRunner.h"
#include "golden/SandboxPool.h"

#include <deque>
#include <span>

namespace fire {

/// One fault against one test suite.
struct ExperimentTask {
  size_t Index = 0; ///< In the campaign's plan.
  const Fault *TargetFault = nullptr;
  size_t SuiteIndex = 0;
  std::string Hint; ///< A test or case to run first.
  /// From an earlier strategy; null if none ran the task.
  std::shared_ptr<const Verdict> InitialVerdict;
};

/// The state of a campaign after its golden run.
struct ExperimentContext {
  GoldenRequest Golden;
  const BuildResult &ProjectBuild;
  const std::vector<TestSuite> &Suites;
  std::deque<ExperimentRunner> &Runners; ///< One for each suite.
  const std::vector<FlakyTest> &FlakyTests;
  SandboxPool &Pool;
  /// Created when the first variant is needed.
  std::optional<VariantRunner> &Variants;
};

class ExecutionStrategy {
public:
  /// Calls never overlap.
  using ResultCallback =
      std::function<void(const ExperimentTask &, const ExperimentResult &)>;

  virtual ~ExecutionStrategy() = default;
  /// Reports one result for each of \p Tasks. May throw FlakyTest.
  virtual void runBatch(std::span<const ExperimentTask> Tasks,
                        const ResultCallback &Report) = 0;
};

/// Enables each fault in the instrumented build, on all executors.
std::unique_ptr<ExecutionStrategy>
makeSwitchStrategy(const ExperimentContext &Context);
/// Builds each mutant as a variant, one at a time.
std::unique_ptr<ExecutionStrategy>
makeVariantStrategy(const ExperimentContext &Context);
/// Compares resource profiles, while nothing else runs.
std::unique_ptr<ExecutionStrategy>
makeProfileStrategy(const ExperimentContext &Context,
                    std::function<void(const Control &)> ReportControl);

} // namespace fire
