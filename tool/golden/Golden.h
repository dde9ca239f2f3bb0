// The golden run: runs each test several times with no fault enabled, to
// determine its coverage, dependencies and cost, and whether it is flaky.
#pragma once

#include "exec/ExecutorPool.h"
#include "results/Results.h"
#include "suite/TestSuite.h"

namespace fire {

/// A test, or one case of it, that both passes and fails with no fault enabled.
struct FlakyTest {
  std::string TestName, CaseName;
  std::string FailureMessage; ///< The reason and the tail of the output.
  const std::string &getName() const {
    return CaseName.empty() ? TestName : CaseName;
  }
};

struct GoldenRequest {
  const Settings &Config;
  size_t SiteCount = 0; ///< 0 for a plain build, which has no coverage run.
  bool UsesOptimizations = true;
  bool AllowsFallback = true; ///< See ExecutorPool::tryFallBack().
};

/// Returns \p Listed with the baseline and coverage of each test. Excludes
/// \p FlakyTests, and appends newly detected ones. Throws with
/// ExitCode::BadTarget if a test always fails, or a workload's output varies.
[[nodiscard]] TestSuite runGoldenPhase(const GoldenRequest &Request,
                                       ExecutorPool &Pool,
                                       const TestSuite &Listed,
                                       std::vector<FlakyTest> &FlakyTests);

/// Returns the flaky test or case that caused \p Failure in a dormant run.
/// Throws for a workload, which cannot be excluded.
FlakyTest identifyFlakyTest(const SuiteTest &Test, const Verdict &Failure);

} // namespace fire
