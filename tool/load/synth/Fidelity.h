// Measures the statistical similarity of traces to an original trace.
#pragma once

#include "load/trace/Trace.h"

#include <map>

namespace fire::load {

/// The statistics of one trace that the comparison uses.
struct TraceStatistics {
  TraceStatistics(std::string Name, const Trace &Source);

  std::string Name;
  /// Microseconds since the first event.
  std::vector<int64_t> Times;
  std::map<std::string, double> CommandCounts;
  /// The positive gaps between events, sorted.
  std::vector<int64_t> Gaps;
  /// The access count of each key, in descending order.
  std::vector<uint64_t> KeyFrequencies;
  std::vector<uint64_t> KeyHashes; ///< Sorted.
};

struct Fidelity {
  /// Cramér's V: 0 for identical distributions, 1 for disjoint ones.
  double CommandV, GapV;
  /// The power law's exponent, fitted from the original's XMin; NaN without
  /// keys.
  double Alpha;
  uint64_t XMin;
  /// The fraction of the original's keys that also occur in this trace.
  double KeyCoverage;
};

Fidelity measureFidelity(const TraceStatistics &Original,
                         const TraceStatistics &Candidate);

double computeCramersV(const std::vector<double> &FirstCounts,
                       const std::vector<double> &SecondCounts);

/// The edges of 49 bins of equal logarithmic width that cover all the gaps.
std::vector<double>
computeGapBinEdges(const std::vector<const TraceStatistics *> &Traces);
std::vector<double> countGaps(const TraceStatistics &Statistics,
                              const std::vector<double> &Edges);

} // namespace fire::load
