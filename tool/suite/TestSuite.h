// The tests or the workload that faults are run against, with the properties
// that the golden run measured.
#pragma once

#include "config/Settings.h"
#include "support/Pattern.h"

#include <memory>
#include <unordered_map>

namespace fire {

class TestFramework;

struct TestCase {
  std::string Name;
  Nanoseconds Cost{}; ///< Wall time, for prioritisation.
  /// One for each location that any case of the program writes.
  std::vector<FireGlobalWrite> GlobalWrites;
};

/// One command: a CTest test, a --tests command, or a workload.
struct TestSpec {
  std::string Name;
  std::vector<std::string> Arguments, Environment;
  std::string Directory;
  bool UsesShell = false;
  bool IsNative = false;      ///< An executable of the build, not a script.
  bool SplitsStreams = false; ///< Captures stderr separately from stdout.
  /// Changes when any field in this struct's first two groups changes.
  std::string Fingerprint;

  // CTest's properties.
  bool WillFail = false;
  std::vector<Pattern> PassPatterns, FailPatterns, SkipPatterns;
  std::optional<int> SkipStatus;
  Nanoseconds Timeout{}, MatchTimeout{};
  std::vector<std::string> TimeoutPatterns, RequiredFiles; ///< See RunSpec.
  bool LocksResources = false;
  bool SetsUpFixture = false;
  bool HasDependencies = false; ///< On other tests or on fixtures.

  const Workload *WorkloadSpec = nullptr;
  std::vector<Pattern> IgnorePatterns;

  bool isServer() const {
    return WorkloadSpec && !WorkloadSpec->ServeArguments.empty();
  }

  /// Returns whether the exit status alone determines the result, so that the
  /// cases can run separately.
  bool usesExitStatusOnly() const {
    return !WorkloadSpec && !WillFail && PassPatterns.empty() &&
           FailPatterns.empty() && SkipPatterns.empty() && !SkipStatus &&
           TimeoutPatterns.empty();
  }
};

/// What the golden run measured for a test.
struct TestBaseline {
  ResourceLimits Limits;
  Nanoseconds Cost{};
  /// A workload's stdout, stderr and files; see getObservedOutputs().
  std::vector<std::optional<std::string>> ExpectedOutputs;
  bool SupportsStackFill = false;  ///< Passes with FireFillStack.
  bool SupportsForkServer = false; ///< Passes when run from a fork server.
  /// Leaves files or processes that a later test may use.
  bool LeavesFiles = false;
  bool NeedsPredecessors = false;    ///< Runs after the tests with LeavesFiles.
  bool CoverageUnknown = false;      ///< It fails in every coverage run.
  bool HasGoldenUbsanReport = false; ///< UBSan reports an error with no fault.
  /// Declared outputs that exist before the run, and are removed for it.
  std::vector<std::string> LeftoverOutputs;

  bool IsGoogleTest = false; ///< Even if its cases cannot run separately.
  /// Null unless its cases can run separately.
  const TestFramework *Framework = nullptr;
  std::vector<TestCase> Cases;
  std::vector<std::string> FlakyCases; ///< Excluded from every run.
  /// No case modifies state that another can read, except for its GlobalWrites.
  bool IsStateless = false;
};

struct SuiteTest {
  /// The baseline starts with what \p Specification declares.
  explicit SuiteTest(TestSpec Specification)
      : Spec(std::make_shared<const TestSpec>(std::move(Specification))),
        Baseline{.LeavesFiles = Spec->SetsUpFixture,
                 .NeedsPredecessors = Spec->HasDependencies} {}

  const std::string &getName() const { return Spec->Name; }
  bool leavesFiles() const { return Baseline.LeavesFiles; }

  std::shared_ptr<const TestSpec> Spec;
  TestBaseline Baseline;
};

/// The coverage of one site by one test.
struct SiteCoverage {
  uint32_t TestIndex = 0;
  bool ValueDiffers = false; ///< The mutant would compute another value.
  bool IsBeforeMain = false;
  /// The value differs in code that belongs to no single case.
  bool DiffersOutsideCases = false;
  /// The cases in which the value differs, in ascending order.
  std::vector<uint32_t> CaseIndices;
};

struct TestSuite {
  std::string WorkloadName;     ///< Empty for the tests.
  std::vector<SuiteTest> Tests; ///< In execution order.
  std::unordered_map<uint64_t, std::vector<SiteCoverage>> CoverageBySite;

  /// Returns a spec that runs test \p TestIndex in a new process with no fault:
  /// all cases, or only \p CaseIndices.
  RunSpec makeRunSpec(size_t TestIndex,
                      const std::vector<uint32_t> &CaseIndices = {}) const;
  /// Makes \p Spec use a fork server, if test \p TestIndex supports one.
  void enableForkServer(size_t TestIndex, RunSpec &Spec,
                        const std::vector<uint32_t> &CaseIndices) const;
  /// Returns the predecessors that test \p TestIndex needs, in order, followed
  /// by \p TestIndex.
  std::vector<size_t> getRunSequence(size_t TestIndex) const;
};

/// Returns the suite of tests, if any, then one suite for each workload.
std::vector<TestSuite> findTestSuites(const Settings &Config,
                                      const BuildResult &BuildInfo);

/// Returns the tests that the `ctest` command \p Step would run, in its order.
/// \p Root is the user's source tree.
std::vector<TestSpec> listCTestTests(const TestSpec &Step, const fs::path &Root,
                                     const BuildResult &BuildInfo);

/// Splits \p Command, which runs in \p Directory, into one step for each
/// operand of `&&`. Returns a single shell step if it needs a shell.
std::vector<TestSpec> splitCommand(const std::string &Command,
                                   fs::path Directory);

} // namespace fire
