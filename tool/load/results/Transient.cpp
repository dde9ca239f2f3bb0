#include "load/results/Transient.h"

#include "support/Statistics.h"

#include <algorithm>
#include <vector>

namespace fire::load {
namespace {

using ValueList = std::vector<double>;

struct Samples {
  ValueList Times, Levels;
  /// Returns the last third, which approximates the steady state.
  std::span<const double> getTail() const {
    return std::span(Levels).last((Levels.size() + 2) / 3);
  }
};

/// Returns the slices that lie entirely between \p StartTime and \p EndTime.
Samples selectSamples(std::span<const double> Times,
                      std::span<const double> Levels, double StartTime,
                      double EndTime) {
  double HalfWidth = Times.size() > 1 ? (Times[1] - Times[0]) * 0.499 : 0;
  Samples Selection;
  for (size_t I = 0; I < Times.size(); ++I)
    if (Times[I] - HalfWidth >= StartTime && Times[I] + HalfWidth <= EndTime &&
        !std::isnan(Levels[I])) {
      Selection.Times.push_back(Times[I]);
      Selection.Levels.push_back(Levels[I]);
    }
  return Selection;
}

/// Removes spikes of one or two slices, and preserves rising and falling edges.
ValueList applyMedianFilter(const ValueList &Levels) {
  size_t Count = Levels.size(), Radius = Count >= 50 ? 2 : Count >= 3;
  ValueList FilteredValues;
  for (size_t I = 0; I < Count; ++I) {
    size_t HalfWindow = std::min(Radius, I),
           WindowStart = std::min(I - HalfWindow, Count - 2 * HalfWindow - 1);
    FilteredValues.push_back(computeMedian(
        {&Levels[WindowStart], &Levels[WindowStart] + 2 * HalfWindow + 1}));
  }
  return FilteredValues;
}

/// Estimates the standard deviation of one slice from second differences, so
/// that a trend or an oscillation is not counted as noise.
double estimateNoise(std::span<const double> Levels) {
  ValueList SecondDifferences;
  for (size_t I = 2; I < Levels.size(); ++I)
    SecondDifferences.push_back(
        std::abs(Levels[I] - 2 * Levels[I - 1] + Levels[I - 2]));
  if (SecondDifferences.empty())
    return 0;
  // For normal noise, the upper quartile is 1.15 standard deviations.
  std::ranges::sort(SecondDifferences);
  return SecondDifferences[SecondDifferences.size() * 3 / 4] / 1.15 /
         std::sqrt(6);
}

ValueList applyMovingAverage(const ValueList &Levels, size_t Radius) {
  ValueList SmoothedLevels;
  for (size_t I = 0; I < Levels.size(); ++I) {
    size_t HalfWindow = std::min(Radius, I),
           WindowStart =
               std::min(I - HalfWindow, Levels.size() - 2 * HalfWindow - 1);
    SmoothedLevels.push_back(computeMean(
        std::span(Levels).subspan(WindowStart, 2 * HalfWindow + 1)));
  }
  return SmoothedLevels;
}

} // namespace

StepResponse measureResponse(std::span<const double> Times,
                             std::span<const double> Levels,
                             const LoadChange &Change, double SettlingBand) {
  Samples Baseline =
      selectSamples(Times, Levels, Change.BaselineStart, Change.RampStart);
  Samples Transient =
      selectSamples(Times, Levels, Change.RampStart, Change.HoldEnd);
  Samples Plateau =
      selectSamples(Times, Levels, Change.RampEnd, Change.HoldEnd);
  StepResponse Result;
  if (Plateau.Levels.size() < 6)
    return Result;
  double Noise = estimateNoise(
      std::span(Plateau.Levels).last(Plateau.Levels.size() * 2 / 3));
  for (Samples *Segment : {&Baseline, &Transient, &Plateau})
    Segment->Levels = applyMedianFilter(Segment->Levels);
  Result.FinalValue = computeMean(Plateau.getTail());
  // A load that starts from 0 has no baseline latency.
  if (!Baseline.Levels.empty())
    Result.InitialValue = computeMean(Baseline.getTail());
  double StepSize = Result.FinalValue - Result.InitialValue;
  Result.Gain = StepSize / (Change.NewLevel - Change.OldLevel);

  // Noise rarely exceeds this many standard deviations in a few hundred slices.
  constexpr double SigmaThreshold = 4;
  size_t Count = Transient.Levels.size(), TailSize = Plateau.getTail().size(),
         Radius = 0;
  bool HasChanged = std::abs(StepSize) >
                    std::max(SigmaThreshold * Noise * std::sqrt(2.0 / TailSize),
                             0.02 * std::abs(Result.FinalValue));
  double RequestedTolerance =
      SettlingBand * std::abs(HasChanged ? StepSize : Result.FinalValue);
  auto GetResidualNoise = [&] {
    return SigmaThreshold * Noise / std::sqrt(2 * Radius + 1);
  };
  while (GetResidualNoise() > RequestedTolerance && Radius < Count / 20)
    ++Radius;
  Result.Tolerance = std::max(RequestedTolerance, GetResidualNoise());
  ValueList SmoothedLevels = applyMovingAverage(Transient.Levels, Radius);

  double MaxOvershoot = 0;
  Result.SettlingTime = 0;
  for (size_t I = 0; I < Count; ++I) {
    // The first slices have a smaller averaging window, and so more noise.
    double ExtraTolerance =
        SigmaThreshold * Noise / std::sqrt(2 * std::min(Radius, I) + 1) -
        Result.Tolerance;
    double Deviation = SmoothedLevels[I] - Result.FinalValue;
    if (std::abs(Deviation) >
        GetResidualNoise() + std::max(ExtraTolerance, 0.0))
      MaxOvershoot = std::max(MaxOvershoot, Deviation / StepSize);
    if (std::abs(Deviation) <=
        Result.Tolerance + std::max(ExtraTolerance, 0.0) + 1e-9)
      continue;
    if (I + TailSize >= Count) {
      Result.Outcome = StepResponse::Verdict::DidNotSettle;
      Result.FinalValue = Result.Gain = Result.SettlingTime = NAN;
      return Result;
    }
    double BandEdge =
        Result.FinalValue + std::copysign(Result.Tolerance, Deviation);
    double Fraction =
        std::clamp((SmoothedLevels[I] - BandEdge) /
                       (SmoothedLevels[I] - SmoothedLevels[I + 1]),
                   0.0, 1.0);
    Result.SettlingTime =
        std::lerp(Transient.Times[I], Transient.Times[I + 1], Fraction) -
        Change.RampStart;
  }
  Result.Outcome = StepResponse::Verdict::Settled;
  if (HasChanged && std::abs(StepSize) > Result.Tolerance)
    Result.Overshoot = MaxOvershoot;
  return Result;
}

const char *getVerdictName(StepResponse::Verdict Outcome) {
  const char *Names[] = {"too short to judge", "settled", "did not settle"};
  return Names[static_cast<int>(Outcome)];
}

} // namespace fire::load
