// The statistics by which runs are compared, and the margin within which a
// change in each is ignored.
#pragma once

#include "detect/Verdict.h"
#include "support/Statistics.h"

#include <functional>

namespace fire::detect {

/// A change is ignored up to the larger of Relative and Absolute.
struct Margin {
  double Relative = 0, Absolute = 0;
  double getThreshold(double Value) const;
};

struct Feature {
  std::string_view Name, Unit;
  Column Metric;
  std::function<double(const Profile &)> MeasureProfile;
  /// The feature's fraction of the false-alarm rate. The weights sum to 1.
  double Weight;
  /// For runs recorded at different times, between which the machine drifts.
  Margin StoredMargin;
  /// For interleaved runs.
  Margin PairedMargin;
  /// The number of samples that a run needs for the statistic to be reliable.
  size_t MinRows = 1;

  std::vector<double> measureRuns(Runs Profiles) const;
  bool isApplicable(Runs Baseline) const;
};

inline constexpr std::string_view RunTime = "run time", CpuTime = "CPU time",
                                  CpuLoad = "CPU load";

/// Returns the features of profiles that have the columns of \p Example.
std::vector<Feature> getFeatures(const Profile &Example);

} // namespace fire::detect
