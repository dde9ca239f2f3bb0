// Counts the calls, allocations and locks of each project function in a
// workload. Uses a separate build, because counting would distort a profile.
#pragma once

#include "detect/Counts.h"
#include "experiment/VariantRunner.h"

namespace fire {

class CountedBuild {
public:
  /// Builds the project of \p Config under the build name \p Name and performs
  /// its golden run.
  CountedBuild(Settings Config, const std::string &Name);

  /// Returns the counts of several runs of suite \p Index. Throws if no counts
  /// can be collected.
  std::vector<detect::Counts> collectCounts(size_t Index);

private:
  Settings Config;
  VariantRunner Runner;
};

} // namespace fire
