// Implements `fire compare --since`: builds the working tree and a Git
// reference, and compares the two on each workload of the fault file.
#pragma once

#include "config/Settings.h"
#include "detect/Compare.h"
#include "detect/Counts.h"

namespace fire {

struct WorkloadComparison {
  std::string Workload;
  detect::Verdict Result;
  std::vector<monitor::Profile> OldProfiles, NewProfiles;
  std::vector<detect::CountChange> CountChanges;
};

std::vector<WorkloadComparison>
compareWithRevision(Settings Config, const std::string &Reference,
                    const detect::ComparisonOptions &Rules, bool CollectCounts);

} // namespace fire
