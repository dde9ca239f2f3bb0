#include "detect/Counts.h"

#include "detect/Features.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace fire::detect {
namespace {

constexpr size_t MaxCauses = 5, MaxEffects = 3;

/// The statistics of one counter over the runs of a version.
struct CountStatistics {
  double Median, Range;
};

CountStatistics
computeStatistics(std::span<const Counts> RunCounts,
                  const std::function<double(const Counts &)> &GetValue) {
  auto Values = RunCounts | std::views::transform(GetValue) |
                std::ranges::to<std::vector>();
  auto [Min, Max] = std::ranges::minmax(Values);
  return {computeMedian(Values), Max - Min};
}

CountStatistics computeStatistics(std::span<const Counts> RunCounts,
                                  const std::string &Function, Counter Kind) {
  return computeStatistics(RunCounts, [&](const Counts &Run) {
    auto It = Run.find(Function);
    return It == Run.end() ? 0 : double(It->second[Kind]);
  });
}

double sumCounter(const Counts &Run, Counter Kind) {
  double Sum = 0;
  for (const auto &[Function, Values] : Run)
    Sum += double(Values[Kind]);
  return Sum;
}

using ScoredChanges = std::vector<std::pair<double, CountChange>>;

void appendTopChanges(ScoredChanges Candidates, size_t MaxCount,
                      std::vector<CountChange> &Output) {
  std::ranges::stable_sort(Candidates, std::greater(),
                           &ScoredChanges::value_type::first);
  for (size_t I = 0; I < std::min(MaxCount, Candidates.size()); ++I)
    Output.push_back(Candidates[I].second);
}

} // namespace

const char *getCounterName(Counter Kind) {
  return std::array{"calls", "calls made", "allocations", "releases",
                    "lock acquisitions"}[Kind];
}

std::vector<CountChange> compareCounts(std::span<const Counts> Old,
                                       std::span<const Counts> New) {
  std::set<std::string> Functions;
  for (const Counts *Run : {&Old.front(), &New.front()})
    for (const auto &[Function, Values] : *Run)
      Functions.insert(Function);
  ScoredChanges Causes, Effects;
  for (const std::string &Function : Functions) {
    double OldCallCount = computeStatistics(Old, Function, Calls).Median;
    double NewCallCount = computeStatistics(New, Function, Calls).Median;
    for (Counter Kind : {Calls, CallsMade, Allocations, Releases, Locks}) {
      CountStatistics Before = computeStatistics(Old, Function, Kind),
                      After = computeStatistics(New, Function, Kind);
      double Delta = std::abs(After.Median - Before.Median);
      double Noise = 3 * (Before.Range + After.Range);
      if (Delta <= Noise)
        continue;
      CountChange Change{Function, Kind, uint64_t(Before.Median),
                         uint64_t(After.Median)};
      if (Kind == Calls) {
        Effects.emplace_back(Delta, Change);
      } else if (OldCallCount && NewCallCount) {
        double Expected = Before.Median * NewCallCount / OldCallCount;
        double PerCallDelta =
            std::min(std::abs(After.Median - Expected), Delta);
        double Fraction = PerCallDelta / std::max(After.Median, Expected);
        if (PerCallDelta > Noise && Fraction > 0.01)
          Causes.emplace_back(Fraction * std::log(2 + PerCallDelta), Change);
      }
    }
  }
  std::vector<CountChange> Changes;
  appendTopChanges(std::move(Causes), MaxCauses, Changes);
  appendTopChanges(std::move(Effects), MaxEffects, Changes);
  return Changes;
}

std::optional<Diagnosis> compareTotals(std::span<const Counts> Old,
                                       std::span<const Counts> New,
                                       double Resolution) {
  struct Total {
    const char *Name, *IncreaseLabel, *DecreaseLabel;
    Column Metric;
    std::function<double(const Counts &)> GetValue;
  };
  auto MakeSumGetter = [](Counter Kind) {
    return [=](const Counts &Run) { return sumCounter(Run, Kind); };
  };
  auto CountUnreleased = [](const Counts &Run) {
    return sumCounter(Run, Allocations) - sumCounter(Run, Releases);
  };
  for (const Total &Candidate :
       {Total{"unreleased blocks", "leak", "less memory", monitor::Rss,
              CountUnreleased},
        Total{getCounterName(Allocations), "extra work", "less work",
              monitor::Rss, MakeSumGetter(Allocations)},
        Total{getCounterName(Locks), "extra locking", "less locking",
              monitor::ContextSwitches, MakeSumGetter(Locks)}}) {
    CountStatistics Before = computeStatistics(Old, Candidate.GetValue),
                    After = computeStatistics(New, Candidate.GetValue);
    double Increase = After.Median - Before.Median;
    if (Before.Range + After.Range == 0 &&
        std::abs(Increase) >= std::max(100.0, Resolution * Before.Median))
      return Diagnosis{.Metric = Candidate.Metric,
                       .Feature = Candidate.Name,
                       .Before = Before.Median,
                       .After = After.Median,
                       .DefectKind = Increase > 0 ? Candidate.IncreaseLabel
                                                  : Candidate.DecreaseLabel};
  }
  return {};
}

} // namespace fire::detect
