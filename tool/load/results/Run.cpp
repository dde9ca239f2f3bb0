#include "load/results/Run.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace fire::load {

void Histogram::merge(const Histogram &Other) {
  BucketCounts.resize(std::max(BucketCounts.size(), Other.BucketCounts.size()));
  for (size_t I = 0; I < Other.BucketCounts.size(); ++I)
    BucketCounts[I] += Other.BucketCounts[I];
  SampleCount += Other.SampleCount;
  Sum += Other.Sum;
  Max = std::max(Max, Other.Max);
}

double Histogram::getPercentile(double Percent) const {
  double Rank = std::max(1.0, std::ceil(SampleCount * Percent / 100 - 1e-9));
  for (size_t Bucket = 0; Bucket < BucketCounts.size();
       Rank -= BucketCounts[Bucket++]) {
    if (Rank > BucketCounts[Bucket])
      continue;
    int Shift = std::max(static_cast<int>(Bucket >> PrecisionBits) - 1, 0);
    uint64_t Low = (Bucket - (size_t{1} << PrecisionBits) * Shift) << Shift;
    double High = std::min<double>(Low + (uint64_t{1} << Shift) - 1, Max);
    return (Low + (High - Low) * Rank / BucketCounts[Bucket]) / 1e3;
  }
  return NAN;
}

double Histogram::getMean() const {
  return SampleCount ? Sum / 1e3 / SampleCount : NAN;
}

void RequestStatistics::merge(const RequestStatistics &Other) {
  SentCount += Other.SentCount;
  SuccessCount += Other.SuccessCount;
  ErrorCount += Other.ErrorCount;
  AbandonedCount += Other.AbandonedCount;
  Digest += Other.Digest;
  Latency.merge(Other.Latency);
}

RequestStatistics &Run::extendTimeline(Nanos Time) {
  while (static_cast<size_t>(Time / SliceWidth) >= MaxSlices)
    widenSlices(2 * SliceWidth);
  Timeline.resize(Time / SliceWidth + 1);
  return Timeline.back();
}

void Run::widenSlices(Nanos NewWidth) {
  size_t Factor = NewWidth / std::exchange(SliceWidth, NewWidth);
  std::vector<RequestStatistics> MergedSlices((Timeline.size() + Factor - 1) /
                                              Factor);
  for (size_t I = 0; I < Timeline.size(); ++I)
    MergedSlices[I / Factor].merge(Timeline[I]);
  Timeline = std::move(MergedSlices);
}

void Run::merge(Run Other) {
  widenSlices(std::lcm(SliceWidth, Other.SliceWidth));
  Other.widenSlices(SliceWidth);
  Timeline.resize(std::max(Timeline.size(), Other.Timeline.size()));
  for (size_t I = 0; I < Other.Timeline.size(); ++I)
    Timeline[I].merge(Other.Timeline[I]);
  for (const auto &[Name, Statistics] : Other.Operations)
    Operations[Name].merge(Statistics);
  for (const auto &[Kind, Count] : Other.Errors)
    Errors[Kind] += Count;
  for (const auto &[Kind, Count] : Other.SkippedByKind)
    SkippedByKind[Kind] += Count;
  ErrorExamples.merge(Other.ErrorExamples);
  Shards.insert(Shards.end(), Other.Shards.begin(), Other.Shards.end());
  std::ranges::sort(Shards);
  LostCount += Other.LostCount;
  QueuedCount += Other.QueuedCount;
  BlockedCount += Other.BlockedCount;
  ConnectionCount += Other.ConnectionCount;
  VisitCount += Other.VisitCount;
  Lateness.merge(Other.Lateness);
  Elapsed = std::max(Elapsed, Other.Elapsed);
  CpuTime += Other.CpuTime;
  if (FailureReason.empty())
    FailureReason = Other.FailureReason;
  if (!Resources.getRowCount())
    Resources = std::move(Other.Resources);
}

RequestStatistics Run::computeTotal() const {
  RequestStatistics Sum;
  for (const auto &[Name, Statistics] : Operations)
    Sum.merge(Statistics);
  return Sum;
}

} // namespace fire::load
