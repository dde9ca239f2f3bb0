// Determines which stored verdicts are still valid: those whose tests have the
// inputs that were recorded with the verdict.
#pragma once

#include "campaign/InputComparison.h"
#include "exec/ExecutorPool.h"
#include "inputs/RecordInputs.h"
#include "results/Store.h"

namespace fire {

/// Changes with anything that defines the effect of \p TargetFault.
uint64_t computeFaultHash(const Fault &TargetFault);

/// Returns the set \p Id of \p ResultStore. It is empty if another version of
/// FIRE recorded it.
CampaignInputs loadCampaignInputs(const Store &ResultStore, int64_t Id);

class ResultCache {
public:
  /// \p ListedSuites are the tests before any golden run.
  ResultCache(const Settings &Config, const BuildResult &ProjectBuild,
              const std::vector<TestSuite> &ListedSuites, bool UseShortcuts,
              Store &ResultStore);

  /// Whether no input has changed since the last golden run in the store.
  bool isUpToDate();

  /// Records the inputs of \p Suites, which are the result of a golden run.
  /// Traces each test that has no current record.
  void recordTests(ExecutorPool &Pool, const std::vector<TestSuite> &Suites);
  const CampaignInputs &getInputs() const { return Current; }
  /// Stores the result of recordTests(), and returns its id.
  int64_t saveInputs();

  /// Whether \p Cached is valid for a fault against \p Suite, whose current
  /// coverage of the fault is \p CoverageByTest. Requires recordTests().
  bool isResultValid(const CachedResult &Cached, const TestSuite &Suite,
                     bool IsSwitchable,
                     const std::vector<SiteCoverage> &CoverageByTest);
  /// The same for a fault that this campaign does not have.
  bool isUnplannedResultValid(const CachedResult &Cached,
                              const std::string &Workload);

  /// Deletes all but the latest outdated input sets, with their verdicts. Those
  /// become valid again if an edit is reverted.
  void deleteOutdatedInputs();

private:
  struct StoredInputs {
    CampaignInputs Inputs;
    InputComparison Comparison;
  };

  const InputComparison &getComparison(int64_t Id);

  const BuildResult &ProjectBuild;
  const std::vector<TestSuite> &ListedSuites;
  Store &ResultStore;
  /// Tests read state that cannot be observed, such as that of a service.
  bool HasUnobservedInputs;
  int64_t LatestId;
  bool IsResuming;
  std::chrono::nanoseconds StartTime = getFileClockTime();
  FileStates States;
  CampaignInputs Current;
  std::map<TestKey, std::string> Contexts;
  std::map<int64_t, StoredInputs> InputsById;
};

} // namespace fire
