// Parses the `profiling` key of a fault file, which configures how profiles are
// recorded and compared.
#pragma once

#include "support/Yaml.h"

namespace fire {

struct ProfileRules {
  /// The sampling interval; 0 derives it from each workload's duration.
  std::chrono::nanoseconds Interval{};
  std::chrono::nanoseconds Window = std::chrono::seconds(30);
  unsigned WarmUpRuns = 3, MaxRuns = 100;
  double FalseAlarmRate = 0.05, Resolution = 0.1;
};

ProfileRules readProfileRules(const Yaml &Entry);

} // namespace fire
