// Summary statistics of a sample. Each function requires a non-empty sample.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace fire {

inline double computeMean(std::span<const double> Values) {
  return std::reduce(Values.begin(), Values.end()) / Values.size();
}

/// Interpolates between the two nearest values.
inline double computeQuantile(std::vector<double> Values, double Fraction) {
  double Rank = Fraction * (Values.size() - 1);
  auto LowerIt = Values.begin() + static_cast<size_t>(Rank);
  std::ranges::nth_element(Values, LowerIt);
  if (LowerIt + 1 == Values.end())
    return *LowerIt;
  return std::lerp(*LowerIt, *std::min_element(LowerIt + 1, Values.end()),
                   Rank - std::floor(Rank));
}

inline double computeMedian(std::vector<double> Values) {
  return computeQuantile(std::move(Values), 0.5);
}

} // namespace fire
