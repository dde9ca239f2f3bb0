// The time series of an experiment, downsampled for storage with its verdict.
#pragma once

#include "monitor/Profile.h"

#include <span>

namespace fire {

struct Timeline {
  /// The client-side statistics of a server for one time interval.
  struct Bucket {
    double Time = 0;                  ///< The midpoint, in seconds.
    double Succeeded = 0, Failed = 0; ///< Requests per second.
    double Latency = 0;               ///< The mean, in milliseconds.
  };

  /// Stores the latest few runs of each version, with at most a few hundred
  /// samples each.
  void storeRuns(std::span<const monitor::Profile> Old,
                 std::span<const monitor::Profile> New);

  bool isEmpty() const { return FaultyRuns.empty() && FaultyLoad.empty(); }

  /// Runs without and with the fault. Both are empty, or neither is.
  std::vector<monitor::Profile> GoldenRuns, FaultyRuns;
  /// A server's load without and with the fault.
  std::vector<Bucket> GoldenLoad, FaultyLoad;
  double WindowStart = 0, WindowEnd = 0; ///< Fault window; 0 is unbounded.
};

/// Converts to and from the stored format. Decoding returns nullopt if \p Text
/// is malformed.
std::string encodeTimeline(const Timeline &TimeSeries);
std::optional<Timeline> decodeTimeline(std::string_view Text);

} // namespace fire
