#include "detect/Diagnose.h"

#include <algorithm>
#include <cmath>

namespace fire::detect {
namespace {

using namespace monitor;

struct FeatureShift {
  const Feature *Definition;
  double Before, After;
  /// Whether the feature's e-value is close enough to the highest.
  bool IsSignificant;

  double getRatio() const {
    double Epsilon = std::max(Definition->PairedMargin.Absolute, 1e-9);
    return (std::abs(After) + Epsilon) / (std::abs(Before) + Epsilon);
  }
  /// Page faults, context switches and a decrease in memory rank lower, because
  /// they are usually effects of other changes.
  auto getRank() const {
    bool IsCause = Definition->Metric != PageFaults &&
                   Definition->Metric != ContextSwitches &&
                   (Definition->Metric != Rss || After > Before);
    double Magnitude = std::abs(std::log(getRatio()));
    return std::tuple(IsSignificant, IsCause && Magnitude > 0.02, Magnitude);
  }
};

/// The difference between two versions' medians of one column, over time.
class Divergence {
public:
  Divergence(Runs Baseline, Runs Test, Column Metric) {
    auto FindLongest = [](Runs Profiles) {
      return std::ranges::max_element(Profiles, {}, &Profile::getDuration);
    };
    const Profile &LongestRun = std::ranges::max(
        {std::cref(*FindLongest(Baseline)), std::cref(*FindLongest(Test))}, {},
        [](const Profile &Run) { return Run.getDuration(); });
    size_t Stride = LongestRun.getRowCount() / 1000 + 1;
    for (size_t Row = 0; Row < LongestRun.getRowCount(); Row += Stride)
      Times.push_back(LongestRun[Time][Row]);
    auto Old = resampleRuns(Baseline, Metric), New = resampleRuns(Test, Metric);
    for (size_t I = 0; I < Times.size(); ++I) {
      Gaps.push_back(computeMedian(New[I]) - computeMedian(Old[I]));
      Noise.push_back(computeQuantile(Old[I], 0.75) -
                      computeQuantile(Old[I], 0.25));
    }
  }

  bool isTooShort() const { return Times.size() < 5; }

  /// Returns the start of the first interval after which the gap exceeds both
  /// the noise and a tenth of the maximum gap.
  std::optional<double> findOnset() const {
    double MaxGap = std::abs(
        std::ranges::max(Gaps, {}, [](double W) { return std::abs(W); }));
    for (size_t I = 0; I + 1 < Times.size() && !isTooShort(); ++I) {
      auto IsDiverged = [&](size_t Index) {
        return std::abs(Gaps[Index]) > std::max(MaxGap / 10, 2 * Noise[Index]);
      };
      if (IsDiverged(I) && IsDiverged(I + 1))
        return I ? Times[I - 1] : 0;
    }
    return std::nullopt;
  }

  /// Returns whether the gap keeps growing after the onset.
  bool isGrowing() const {
    auto First = Gaps.begin() +
                 (std::ranges::lower_bound(Times, findOnset().value_or(0)) -
                  Times.begin());
    auto Middle = First + (Gaps.end() - First) / 2;
    return First == Middle || computeMedian({Middle, Gaps.end()}) >
                                  1.25 * computeMedian({First, Middle});
  }

private:
  /// Returns, for each of Times, every run's latest level or cumulative total.
  std::vector<std::vector<double>> resampleRuns(Runs Profiles,
                                                Column Metric) const {
    std::vector<std::vector<double>> Values(Times.size());
    for (const Profile &Run : Profiles) {
      std::vector<double> Curve = Run.computeCumulativeValues(Metric);
      // Sample times jitter between runs.
      double Tolerance = Run.getDuration() / Run.getRowCount() / 2;
      for (size_t I = 0; I < Times.size(); ++I) {
        size_t Row = std::ranges::lower_bound(Run[Time], Times[I] - Tolerance) -
                     Run[Time].begin();
        Values[I].push_back(Curve[std::min(Row, Curve.size() - 1)]);
      }
    }
    return Values;
  }

  std::vector<double> Times, Gaps, Noise;
};

/// Returns the defect kind of a timing change, and the shift that shows it
/// best.
std::pair<std::string, const FeatureShift *>
classifyTimingChange(const std::vector<FeatureShift> &Shifts,
                     const FeatureShift &LargestShift) {
  auto FindShift = [&](auto Value, auto Member) {
    auto It = std::ranges::find(Shifts, Value, [&](const FeatureShift &Shift) {
      return Shift.Definition->*Member;
    });
    return It == Shifts.end() ? nullptr : &*It;
  };
  const FeatureShift *WallTime = FindShift(RunTime, &Feature::Name);
  const FeatureShift *CpuWork = FindShift(CpuTime, &Feature::Name);
  const FeatureShift *Load = FindShift(CpuLoad, &Feature::Name);
  const FeatureShift *ThreadShift = FindShift(Threads, &Feature::Metric);
  bool HasIncreased = LargestShift.After > LargestShift.Before;
  if (LargestShift.Definition->Metric == Threads)
    return {HasIncreased ? "extra threads" : "lost parallelism", &LargestShift};
  if (!CpuWork)
    return {HasIncreased ? "stall" : "early end", &LargestShift};

  bool HasMoreWork = CpuWork->IsSignificant && CpuWork->getRatio() > 1;
  // Most of the added run time is CPU time.
  if (HasMoreWork && CpuWork->getRatio() > std::sqrt(WallTime->getRatio())) {
    bool IsCpuBound = Load->getRatio() > 1.25 && Load->After > 50;
    return {IsCpuBound ? "spin" : "extra work", CpuWork};
  }
  if (Load->getRatio() < 0.9 && WallTime->getRatio() > 0.95) {
    bool DroppedToOneCore =
        Load->Before > 115 && Load->After > 85 && Load->After < 125;
    if (DroppedToOneCore || (ThreadShift && ThreadShift->IsSignificant &&
                             ThreadShift->getRatio() < 1))
      return {"lost parallelism", Load->IsSignificant ? Load : &LargestShift};
    return {"stall", WallTime->IsSignificant ? WallTime : &LargestShift};
  }
  if (CpuWork->IsSignificant && CpuWork->getRatio() < 1)
    return {"less work", CpuWork};
  if (LargestShift.Definition->Metric == Time)
    return {HasIncreased ? "stall" : "less waiting", &LargestShift};
  return {HasIncreased ? "extra work" : "less work", &LargestShift};
}

std::string classifyResourceChange(const FeatureShift &Shift,
                                   const Divergence &Trend) {
  bool HasIncreased = Shift.After > Shift.Before;
  switch (Shift.Definition->Metric) {
  case Rss:
  case GpuMemory:
    if (!HasIncreased)
      return "less memory";
    return Shift.getRatio() > 1.02 && (Trend.isTooShort() || Trend.isGrowing())
               ? "leak"
               : "more memory";
  case Descriptors:
    return HasIncreased ? "leak" : "fewer open files";
  case ContextSwitches:
    return HasIncreased ? "contention" : "less waiting";
  default:
    return HasIncreased ? "extra work" : "less work";
  }
}

} // namespace

Diagnosis diagnoseAnomaly(Runs Baseline, Runs Test,
                          const std::vector<Feature> &Features,
                          const std::vector<double> &EValues) {
  double MaxEValue = std::ranges::max(EValues);
  std::vector<FeatureShift> Shifts;
  Shifts.reserve(Features.size());
  for (size_t I = 0; I < Features.size(); ++I)
    Shifts.push_back({&Features[I],
                      computeMedian(Features[I].measureRuns(Baseline)),
                      computeMedian(Features[I].measureRuns(Test)),
                      EValues[I] >= std::min(MaxEValue, std::sqrt(MaxEValue))});
  const FeatureShift *MainShift =
      &*std::ranges::max_element(Shifts, {}, &FeatureShift::getRank);

  Column Metric = MainShift->Definition->Metric;
  Divergence Trend(Baseline, Test,
                   Metric == Time && Test[0].hasColumn(Cpu) ? Cpu : Metric);
  std::string Kind;
  if (Metric == Time || Metric == Cpu || Metric == Threads)
    std::tie(Kind, MainShift) = classifyTimingChange(Shifts, *MainShift);
  else
    Kind = classifyResourceChange(*MainShift, Trend);
  return {MainShift->Definition->Metric,
          std::string(MainShift->Definition->Name),
          std::string(MainShift->Definition->Unit),
          MainShift->Before,
          MainShift->After,
          Trend.findOnset(),
          Kind};
}

} // namespace fire::detect
