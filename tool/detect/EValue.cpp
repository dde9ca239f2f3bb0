#include "detect/EValue.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace fire::detect {

/// The bound is far above any threshold, and keeps sums of results finite.
static double computeBoundedExp(double Log) {
  return std::exp(std::min(Log, 600.0));
}

double computeRankEValue(std::span<const double> Baseline,
                         std::span<const double> Test, double Margin) {
  // A test value sorts first among equals, so that ties are no evidence.
  std::vector<std::pair<double, bool>> SortedValues;
  for (double Value : Test)
    SortedValues.emplace_back(Value - Margin, false);
  for (double Value : Baseline)
    SortedValues.emplace_back(Value, true);
  std::ranges::sort(SortedValues);

  // The likelihood ratio of this order if each test value were the largest of
  // Theta baseline values (a Lehmann alternative), for small to large shifts.
  constexpr double Thetas[] = {2.5, 5, 32, 4096};
  double Sum = 0;
  for (double Theta : Thetas) {
    double Log = Test.size() * std::log(Theta), Rank = 0, TestCount = 0;
    for (auto [Value, IsBaseline] : SortedValues) {
      TestCount += !IsBaseline;
      ++Rank;
      Log -= std::log1p((Theta - 1) * TestCount / Rank);
    }
    Sum += computeBoundedExp(Log);
  }
  return Sum / std::size(Thetas);
}

double computePairedEValue(std::span<const double> Differences, double Margin) {
  // Under the null hypothesis, the signs are uniformly random given the
  // magnitudes. Each bet is proportional to the magnitude, capped at the
  // running median so that an outlier weighs no more than any other run.
  constexpr double BetFractions[] = {0.2, 0.45, 0.7, 0.95};
  double Logs[std::size(BetFractions)] = {};
  std::vector<double> Sizes;
  for (double Difference : Differences) {
    double Size = std::abs(Difference);
    Sizes.insert(std::ranges::lower_bound(Sizes, Size), Size);
    double DifferenceScale =
        std::max({Sizes[Sizes.size() / 2] - Margin, Margin, 1e-12});
    double Gain =
        std::clamp((Difference - Margin) / DifferenceScale, -1.0, 1.0);
    for (size_t I = 0; I < std::size(BetFractions); ++I)
      Logs[I] += std::log1p(BetFractions[I] * Gain);
  }
  double Sum = 0;
  for (double Log : Logs)
    Sum += computeBoundedExp(Log);
  return Sum / std::size(BetFractions);
}

} // namespace fire::detect
