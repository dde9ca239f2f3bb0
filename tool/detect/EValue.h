// E-values for the hypothesis that values have increased. Under the null
// hypothesis, the probability that an e-value ever reaches 1/a is at most a,
// for any distribution and any number of interim tests. A weighted mean of
// e-values is also an e-value.
#pragma once

#include <span>

namespace fire::detect {

/// Returns the e-value that \p Test exceeds \p Baseline by more than \p Margin,
/// using only ranks.
double computeRankEValue(std::span<const double> Baseline,
                         std::span<const double> Test, double Margin);

/// Returns the e-value that \p Differences, each from a pair run in random
/// order, are centred above \p Margin.
double computePairedEValue(std::span<const double> Differences, double Margin);

} // namespace fire::detect
