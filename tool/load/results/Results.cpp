#include "load/results/Results.h"

#include "support/Error.h"
#include "support/Statistics.h"

#include <boost/math/distributions/students_t.hpp>

#include <cmath>

namespace fire::load {

void Results::addRun(Run NewRun) {
  for (Run &ExistingRun : Runs) {
    if (ExistingRun.Target != NewRun.Target ||
        ExistingRun.Replication != NewRun.Replication)
      continue;
    auto DuplicateShard =
        std::ranges::find_first_of(ExistingRun.Shards, NewRun.Shards);
    if (DuplicateShard != ExistingRun.Shards.end())
      throwError("shard {}/{} of replication {} against {} is specified twice",
                 *DuplicateShard, LoadPlan.ShardCount, NewRun.Replication,
                 NewRun.Target);
    return ExistingRun.merge(std::move(NewRun));
  }
  Runs.push_back(std::move(NewRun));
}

std::string Results::findMissingShard() const {
  for (const Run &Replication : Runs)
    for (unsigned Shard = 1; Shard <= LoadPlan.ShardCount; ++Shard)
      if (!std::ranges::binary_search(Replication.Shards, Shard))
        return fmt::format("shard {}/{} of replication {} against {}", Shard,
                           LoadPlan.ShardCount, Replication.Replication,
                           Replication.Target);
  return {};
}

const MetricSeries &Summary::getSeries(std::string_view Name) const {
  return *std::ranges::find(Metrics, Name, &MetricSeries::Name);
}

Nanos getDefaultSliceWidth(Nanos Duration) {
  for (Nanos Decade = 10 * Millisecond;; Decade *= 10)
    for (Nanos Step : {1, 2, 5})
      if (Duration / 250 <= Decade * Step)
        return Decade * Step;
}

/// Student's t for a two-sided 95% interval.
static double computeStudentT(size_t DegreesOfFreedom) {
  return quantile(boost::math::students_t(DegreesOfFreedom), 0.975);
}

static void addPoint(MetricSeries &Series, std::vector<double> Values,
                     bool HasConfidenceBand) {
  std::erase_if(Values, [](double Value) { return std::isnan(Value); });
  size_t Count = Values.size();
  double Mean = Count ? computeMean(Values) : NAN;
  double SumOfSquares = 0;
  for (double Value : Values)
    SumOfSquares += (Value - Mean) * (Value - Mean);
  Series.Mean.push_back(Mean);
  if (HasConfidenceBand)
    Series.Margin.push_back(
        Count < 2 ? NAN
                  : computeStudentT(Count - 1) *
                        std::sqrt(SumOfSquares / (Count - 1) / Count));
}

static void addMetricSeries(Summary &Result, const std::vector<Run> &Runs,
                            Nanos Duration) {
  struct MetricDefinition {
    const char *Name;
    double (*Compute)(const RequestStatistics &);
    bool IsRate = false;
  };
  const MetricDefinition Definitions[] = {
      {"sent",
       [](const RequestStatistics &Slice) { return 1.0 * Slice.SentCount; },
       true},
      {"throughput",
       [](const RequestStatistics &Slice) { return 1.0 * Slice.SuccessCount; },
       true},
      {"errors",
       [](const RequestStatistics &Slice) { return 1.0 * Slice.ErrorCount; },
       true},
      {"abandoned",
       [](const RequestStatistics &Slice) {
         return 1.0 * Slice.AbandonedCount;
       },
       true},
      {"latency",
       [](const RequestStatistics &Slice) { return Slice.Latency.getMean(); }},
      {"p50",
       [](const RequestStatistics &Slice) {
         return Slice.Latency.getPercentile(50);
       }},
      {"p90",
       [](const RequestStatistics &Slice) {
         return Slice.Latency.getPercentile(90);
       }},
      {"p99", [](const RequestStatistics &Slice) {
         return Slice.Latency.getPercentile(99);
       }}};
  Nanos SliceWidth = Result.Aggregate.SliceWidth;
  size_t SliceCount = Result.Aggregate.Timeline.size();
  // Drop a final slice that contains only the replies to the last requests: it
  // would look like a decrease in throughput.
  if (Duration &&
      SliceCount == static_cast<size_t>(Duration / SliceWidth + 1) &&
      Duration % SliceWidth == 0 &&
      !Result.Aggregate.Timeline.back().SentCount &&
      !Result.Aggregate.Timeline.back().ErrorCount)
    --SliceCount;
  for (size_t I = 0; I < SliceCount; ++I)
    Result.Times.push_back((2 * I + 1) * SliceWidth / 2e9);
  const RequestStatistics EmptySlice;
  for (const MetricDefinition &Definition : Definitions) {
    MetricSeries &Series =
        Result.Metrics.emplace_back(MetricSeries{Definition.Name});
    for (size_t I = 0; I < SliceCount; ++I) {
      std::vector<double> Values;
      Values.reserve(Runs.size());
      for (const Run &Replication : Runs)
        Values.push_back(Definition.Compute(I < Replication.Timeline.size()
                                                ? Replication.Timeline[I]
                                                : EmptySlice) *
                         (Definition.IsRate ? 1e9 / SliceWidth : 1));
      addPoint(Series, Values, Runs.size() > 1);
    }
  }
}

static void addWarnings(Summary &Result) {
  const Run &Aggregate = Result.Aggregate;
  if (!Aggregate.FailureReason.empty())
    Result.Warnings.push_back("the run ended early: " +
                              Aggregate.FailureReason);
  else if (Aggregate.LostCount)
    Result.Warnings.push_back(
        fmt::format("{} requests received no reply", Aggregate.LostCount));
  if (RequestStatistics Total = Aggregate.computeTotal();
      Total.ErrorCount > Aggregate.LostCount && !Total.SuccessCount)
    Result.Warnings.push_back(
        fmt::format("no request succeeded: {} of {} failed", Total.ErrorCount,
                    Total.SentCount));
  if (double LatenessP99 = Aggregate.Lateness.getPercentile(99);
      LatenessP99 > 5)
    Result.Warnings.push_back(
        fmt::format("the load generator is saturated: 1% of requests were sent "
                    "at least {:.1f} ms late, which is included in latency; "
                    "lower the load, or distribute it with --shard",
                    LatenessP99));
  if (Aggregate.QueuedCount)
    Result.Warnings.push_back(fmt::format("requests waited {} times for a free "
                                          "connection; increase --connections",
                                          Aggregate.QueuedCount));
}

std::vector<Summary> summarizeResults(const Results &LoadResults,
                                      double SettlingBand) {
  std::vector<std::vector<Run>> RunsByTarget;
  for (const Run &Replication : LoadResults.Runs) {
    auto Group = std::ranges::find_if(RunsByTarget, [&](const auto &Runs) {
      return Runs[0].Target == Replication.Target;
    });
    (Group == RunsByTarget.end() ? RunsByTarget.emplace_back() : *Group)
        .push_back(Replication);
  }
  std::vector<Summary> Summaries;
  for (std::vector<Run> &Runs : RunsByTarget) {
    Summary &Result = Summaries.emplace_back(Summary{Runs[0].Target});
    Result.ReplicationCount = Runs.size();
    Result.Aggregate.SliceWidth = Runs[0].SliceWidth;
    Nanos Elapsed = 0;
    for (const Run &Replication : Runs) {
      Result.Aggregate.merge(Replication);
      Elapsed += Replication.Elapsed;
      if (Replication.Resources.getRowCount())
        Result.Resources.push_back(Replication.Resources);
    }
    // Without a planned duration, the slice width was chosen before the run's
    // length was known.
    if (!LoadResults.LoadPlan.Duration)
      Result.Aggregate.widenSlices(
          Result.Aggregate.SliceWidth *
          (1 + Result.Aggregate.Timeline.size() / 250));
    Result.Aggregate.Elapsed = Elapsed;
    for (Run &Replication : Runs)
      Replication.widenSlices(Result.Aggregate.SliceWidth);
    addMetricSeries(Result, Runs, LoadResults.LoadPlan.Duration);
    addWarnings(Result);
    for (const LoadChange &Change : LoadResults.LoadPlan.Changes)
      for (const char *Metric : {"latency", "throughput"})
        Result.Responses.push_back(
            {Change, Metric,
             measureResponse(Result.Times, Result.getSeries(Metric).Mean,
                             Change, SettlingBand)});
  }
  return Summaries;
}

} // namespace fire::load
