#include "results/Results.h"

#include <algorithm>
#include <cmath>

namespace fire {

std::vector<std::span<const Experiment>> splitByFile(const Results &Results) {
  std::vector<std::span<const Experiment>> Files;
  for (auto First = Results.Experiments.begin();
       First != Results.Experiments.end();) {
    auto Next = std::find_if(First, Results.Experiments.end(),
                             [&](const Experiment &Experiment) {
                               return Experiment.File != First->File;
                             });
    Files.emplace_back(First, Next);
    First = Next;
  }
  return Files;
}

Rate estimateRate(uint64_t Successes, uint64_t SampleSize,
                  double SampledFraction) {
  double Proportion = double(Successes) / double(SampleSize);
  // Includes the finite population correction for sampling without replacement.
  double Correction =
      1.959964 * 1.959964 * (1 - SampledFraction) / double(SampleSize);
  double Centre = (Proportion + Correction / 2) / (1 + Correction);
  double HalfWidth = std::sqrt(Correction * Proportion * (1 - Proportion) +
                               Correction * Correction / 4) /
                     (1 + Correction);
  return {100 * double(Successes) / double(SampleSize),
          100 * std::max(Centre - HalfWidth, 0.0),
          100 * std::min(Centre + HalfWidth, 1.0)};
}

Summary summarizeResults(const Results &Results) {
  Summary Totals;
  for (const Experiment &Experiment : Results.Experiments) {
    ++Totals.Counts[static_cast<size_t>(Experiment.FinalVerdict.Result)];
    Totals.Caught += isCaught(Experiment.FinalVerdict.Result);
  }
  Totals.Reached = Totals.Caught + Totals.getCount(Outcome::Masked);
  Totals.Scored = Totals.Reached + Totals.getCount(Outcome::NotReached);
  if (Results.Population)
    Totals.SampledFraction =
        double(Results.Experiments.size()) / double(Results.Population);
  if (Totals.Scored)
    Totals.Score =
        estimateRate(Totals.Caught, Totals.Scored, Totals.SampledFraction);
  if (Totals.Reached)
    Totals.ReachedScore =
        estimateRate(Totals.Caught, Totals.Reached, Totals.SampledFraction);
  return Totals;
}

} // namespace fire
