// The result of a detector for one workload.
#pragma once

#include "monitor/Profile.h"

#include <span>

namespace fire::detect {

using monitor::Column;
using monitor::Profile;
using Runs = std::span<const Profile>;

/// The change that best explains an anomaly.
struct Diagnosis {
  Column Metric = monitor::Time;
  /// The statistic that was compared, such as "peak RSS", and its unit.
  std::string Feature, Unit;
  /// The feature's median over the runs of each version.
  double Before = 0, After = 0;
  /// The time in seconds at which the versions diverge, if the samples show it.
  std::optional<double> Onset;
  /// Such as "leak", "lost parallelism", "stall", "spin" or "extra work".
  std::string DefectKind;
};

struct Verdict {
  /// nullopt if there were too few runs to decide.
  std::optional<bool> IsAnomaly;
  /// The number of runs of the version under test that the verdict used.
  size_t RunCount = 0;
  /// Set for every anomaly.
  std::optional<Diagnosis> Explanation;
};

} // namespace fire::detect
