// Collects the runs of one plan and summarizes them per target.
#pragma once

#include "load/results/Run.h"
#include "load/results/Transient.h"

namespace fire::load {

/// The requested load.
struct Plan {
  std::string Name;
  /// Identifies the plan; only results with equal hashes can be merged.
  uint64_t Hash = 0;
  unsigned ShardCount = 1;
  /// Such as "users".
  std::string Unit;
  /// 0 for an unthrottled replay.
  Nanos Duration = 0;
  /// The vertices of the load's polyline, with times in seconds.
  std::vector<double> Times, Levels;
  std::vector<LoadChange> Changes;
  CountMap SkippedByKind;
};

struct Results {
  /// Adds \p NewRun, or merges it with the other shards of the same run.
  void addRun(Run NewRun);
  /// Describes a shard that is missing from a run; empty if all are complete.
  std::string findMissingShard() const;

  Plan LoadPlan;
  std::vector<Run> Runs;
};

/// One value per time slice: the mean over the replications and, if there are
/// several, the half-width of its 95% confidence interval.
struct MetricSeries {
  std::string Name;
  std::vector<double> Mean, Margin;
};

struct MetricResponse {
  LoadChange Change;
  /// "latency" is the mean in milliseconds; "throughput" is successes per
  /// second.
  std::string Metric;
  StepResponse Response;
};

struct Summary {
  const MetricSeries &getSeries(std::string_view Name) const;

  std::string Target;
  std::vector<monitor::Profile> Resources;
  unsigned ReplicationCount = 0;
  /// The sum of all replications.
  Run Aggregate;
  /// The midpoint of each slice, in seconds.
  std::vector<double> Times;
  std::vector<MetricSeries> Metrics;
  std::vector<MetricResponse> Responses;
  std::vector<std::string> Warnings;
};

/// Returns one summary per target. \p SettlingBand is the fraction of a change
/// within which a metric counts as settled.
std::vector<Summary> summarizeResults(const Results &LoadResults,
                                      double SettlingBand = 0.05);

/// Returns a round width that divides \p Duration into 100 to 250 slices.
Nanos getDefaultSliceWidth(Nanos Duration);

} // namespace fire::load
