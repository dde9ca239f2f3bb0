#include "detect/Compare.h"

#include "detect/Diagnose.h"
#include "detect/EValue.h"

#include <algorithm>
#include <random>

namespace fire::detect {
namespace {

/// Bounds the probability of missing a change as large as the resolution to 1%.
constexpr double EquivalenceThreshold = 100;

/// One feature's values in the runs so far.
struct FeatureSeries {
  /// Returns the e-value that the new values are above the old ones if \p Sign
  /// is 1, or below them if it is -1.
  double computeEValue(double Sign) const {
    double OldMedian = computeMedian(Old);
    std::vector<double> Differences = computeDifferences(Sign);
    double PairedEValue = computePairedEValue(
        Differences, Definition.PairedMargin.getThreshold(OldMedian));
    // The rank test over all old runs reaches significance sooner than the sign
    // test, but the machine may have drifted since the first of those runs. It
    // therefore counts only while every pair exceeds DriftMargin.
    double DriftMargin = Definition.StoredMargin.getThreshold(OldMedian);
    double RankEValue =
        std::ranges::min(Differences) > DriftMargin
            ? computeRankEValue(scaleValues(Old, Sign), scaleValues(New, Sign),
                                DriftMargin)
            : 0;
    return (PairedEValue + RankEValue) / 2;
  }

  bool isWithinMargin(const Margin &Bound) const {
    double Limit =
        Bound.getThreshold(computeMedian({Old.end() - New.size(), Old.end()}));
    return std::ranges::all_of(std::array{1.0, -1.0}, [&](double Sign) {
      std::vector<double> Tolerances = computeDifferences(Sign);
      for (double &Tolerance : Tolerances)
        Tolerance += Limit;
      return computePairedEValue(Tolerances, 0) >= EquivalenceThreshold;
    });
  }

  std::vector<double> computeDifferences(double Sign) const {
    std::vector<double> Differences(New.size());
    for (size_t I = 0; I < New.size(); ++I)
      Differences[I] = Sign * (New[I] - Old[Old.size() - New.size() + I]);
    return Differences;
  }

  static std::vector<double> scaleValues(std::vector<double> Values,
                                         double Sign) {
    for (double &Value : Values)
      Value *= Sign;
    return Values;
  }

  Feature Definition;
  std::vector<double> Old, New;
};

bool areEquivalent(const std::vector<FeatureSeries> &AllSeries,
                   double Resolution) {
  return std::ranges::all_of(AllSeries, [&](const FeatureSeries &Series) {
    if (Series.Definition.Name == CpuTime)
      return Series.isWithinMargin({Resolution, 0.001});
    return Series.Definition.Name != RunTime ||
           Series.isWithinMargin({4 * Resolution, 0.005});
  });
}

} // namespace

Verdict compareVersions(Version &Old, Version &New,
                        const ComparisonOptions &Options) {
  auto Deadline = std::chrono::steady_clock::now() + Options.Timeout;
  std::mt19937_64 Rng(Options.Seed);
  std::vector<Feature> Features;
  std::vector<FeatureSeries> AllSeries;
  size_t PairCount = 0;
  bool IsEquivalent = false;
  while (PairCount < Options.MaxPairs &&
         std::chrono::steady_clock::now() < Deadline) {
    bool IsOldFirst = Rng() & 1;
    for (Version *NextVersion :
         {IsOldFirst ? &Old : &New, IsOldFirst ? &New : &Old})
      NextVersion->Profiles.push_back(NextVersion->Execute());
    if (++PairCount == 1) {
      Features = getFeatures(Old.Profiles[0]);
      for (const Feature &Definition : Features)
        AllSeries.push_back(
            {Definition,
             Definition.measureRuns(
                 Runs(Old.Profiles).first(Old.Profiles.size() - 1))});
    }

    std::vector<double> EValues;
    double Sum = 0;
    for (FeatureSeries &Series : AllSeries) {
      Series.Old.push_back(
          Series.Definition.MeasureProfile(Old.Profiles.back()));
      Series.New.push_back(
          Series.Definition.MeasureProfile(New.Profiles.back()));
      EValues.push_back(
          Series.Definition.isApplicable(Old.Profiles)
              ? (Series.computeEValue(1) + Series.computeEValue(-1)) / 2
              : 0);
      Sum += EValues.back() * Series.Definition.Weight;
    }
    if (Sum >= 1 / Options.FalseAlarmRate)
      return {true, PairCount,
              diagnoseAnomaly(Runs(Old.Profiles).last(PairCount),
                              Runs(New.Profiles).last(PairCount), Features,
                              EValues)};
    IsEquivalent = IsEquivalent || areEquivalent(AllSeries, Options.Resolution);
    // Continue while the e-value of any other feature is still growing.
    if (IsEquivalent && std::ranges::max(EValues) < 2)
      break;
  }
  return {IsEquivalent ? std::optional(false) : std::nullopt, PairCount};
}

} // namespace fire::detect
