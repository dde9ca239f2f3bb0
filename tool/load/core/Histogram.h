// Counts durations in buckets of a fixed relative width. Histograms merge
// exactly, and none grows past 20 kB however much it counts.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace fire::load {

using Nanos = int64_t;
constexpr Nanos Millisecond = 1'000'000, Second = 1'000'000'000;

struct Histogram {
  /// 64 buckets per power of two, so a percentile's relative error is at most
  /// 1.6%.
  static constexpr int PrecisionBits = 6;
  static constexpr size_t MaxBuckets = 2500;

  void addSample(Nanos Duration) {
    // Up to 200 days, in microseconds.
    uint64_t Micros =
        std::clamp<Nanos>((Duration + 500) / 1000, 0, (Nanos{1} << 44) - 1);
    int Shift = std::max<int>(std::bit_width(Micros) - PrecisionBits - 1, 0);
    size_t Bucket = (size_t{1} << PrecisionBits) * Shift + (Micros >> Shift);
    if (Bucket >= BucketCounts.size())
      BucketCounts.resize(Bucket + 1);
    ++BucketCounts[Bucket];
    ++SampleCount;
    Sum += Micros;
    Max = std::max(Max, Micros);
  }
  void merge(const Histogram &Other);

  // In milliseconds; NaN when empty.
  double getPercentile(double Percent) const;
  double getMean() const;

  std::vector<uint64_t> BucketCounts;
  uint64_t SampleCount = 0;
  /// In microseconds.
  uint64_t Sum = 0, Max = 0;
};

} // namespace fire::load
