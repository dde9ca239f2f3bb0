// Compares recorded CampaignInputs with the present.
#pragma once

#include "campaign/CampaignInputs.h"
#include "inputs/FileStates.h"
#include "suite/TestSuite.h"

#include <set>

namespace fire {

/// A workload's name and a test's name.
using TestKey = std::pair<std::string, std::string>;

struct InputComparison {
  /// The sources and all other inputs of the build are the same.
  bool IsBuildUnchanged = false;
  /// The tests that have the same command and inputs, with their contexts.
  std::map<TestKey, std::string> UnchangedTests;
  /// The workloads in which no test was added, removed or changed.
  std::set<std::string> UnchangedSuites;
  /// The records of the tests whose programs have the same bytes too.
  std::map<TestKey, const InputRecord *> CurrentRecords;
};

/// Compares \p Recorded with \p Current, whose Tests and Records are ignored.
/// \p Suites are the listed tests.
InputComparison compareInputs(const CampaignInputs &Recorded,
                              const CampaignInputs &Current,
                              const std::vector<TestSuite> &Suites,
                              const WorkspaceLayout &Layout,
                              FileStates &States);

/// Names the variables and files of \p Recorded that have changed, other than
/// build products.
std::set<std::string> describeChanges(const CampaignInputs &Recorded,
                                      const WorkspaceLayout &Layout);

} // namespace fire
