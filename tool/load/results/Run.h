// The measurements from one run of a trace or scenario against one target.
#pragma once

#include "load/core/Histogram.h"
#include "monitor/Profile.h"

#include <map>
#include <string>

namespace fire::load {

struct RequestStatistics {
  void merge(const RequestStatistics &Other);

  /// A request that was sent ends as one of: succeeded, an error, abandoned by
  /// its user, or still blocked at the end.
  uint64_t SentCount = 0, SuccessCount = 0, ErrorCount = 0, AbandonedCount = 0;
  /// Sum of each reply's hash combined with its request's index, so it is
  /// independent of arrival order.
  uint64_t Digest = 0;
  /// Measured from the scheduled time, for replies and for abandoned or lost
  /// requests.
  Histogram Latency;
};

using CountMap = std::map<std::string, uint64_t, std::less<>>;

/// The key of Run::Errors for requests that timed out. Stored results contain
/// it.
inline constexpr std::string_view TimedOut = "timed out";

struct Run {
  /// Returns the slice that contains \p Time, relative to the start of the run.
  RequestStatistics &getSlice(Nanos Time) {
    size_t Index = Time / SliceWidth;
    return Index < Timeline.size() ? Timeline[Index] : extendTimeline(Time);
  }
  /// Merges slices to \p NewWidth, which must be a multiple of SliceWidth.
  void widenSlices(Nanos NewWidth);
  /// Adds another shard of this run.
  void merge(Run Other);
  RequestStatistics computeTotal() const;

  static constexpr size_t MaxSlices = 10'000;

  std::string Target;
  unsigned Replication = 1;
  /// The 1-based numbers of the shards that this run contains.
  std::vector<unsigned> Shards;

  Nanos SliceWidth = Second;
  /// SentCount and Latency are attributed to the scheduled time, the other
  /// fields to the completion time.
  std::vector<RequestStatistics> Timeline;
  std::map<std::string, RequestStatistics> Operations;

  CountMap Errors, SkippedByKind;
  /// The server's message for the first error of each kind.
  std::map<std::string, std::string> ErrorExamples;
  /// Errors for which no reply was received.
  uint64_t LostCount = 0;
  /// Requests that were queued because of the connection limit.
  uint64_t QueuedCount = 0;
  uint64_t BlockedCount = 0, ConnectionCount = 0, VisitCount = 0;
  /// The delay between a request's scheduled time and FIRE sending it.
  Histogram Lateness;
  Nanos Elapsed = 0, CpuTime = 0;
  /// Empty unless the run ended early.
  std::string FailureReason;

  /// The server's resource usage; has no rows unless it was monitored.
  monitor::Profile Resources;

private:
  RequestStatistics &extendTimeline(Nanos Time);
};

} // namespace fire::load
