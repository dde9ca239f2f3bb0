// The recorded inputs of a build and its tests, at one golden run. Each stored
// verdict refers to one such set.
#pragma once

#include "inputs/InputRecord.h"

namespace fire {

struct TestInputs {
  std::string Workload, Name;
  std::string Fingerprint; ///< See TestSpec::Fingerprint.
  /// What the golden run found that affects the test's result: its flaky cases,
  /// and the earlier tests that leave files.
  std::string Context;
  bool LeavesFiles = false;
  size_t RecordIndex = 0; ///< In CampaignInputs::Records.
};

struct CampaignInputs {
  /// The settings that affect verdicts, and those of BuildResult.
  std::string Settings, BuildSettings;
  InputRecord Build;
  /// The hash of each environment variable.
  std::map<std::string, uint64_t> Variables;
  /// The hash of every file in the snapshot, whether or not it was read.
  std::map<std::string, uint64_t> ProjectFiles;
  std::vector<TestInputs> Tests; ///< By suite, in execution order.
  std::vector<InputRecord> Records;
};

} // namespace fire
