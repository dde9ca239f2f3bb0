#include "load/synth/Fidelity.h"

#include "support/Hash.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace fire::load {

TraceStatistics::TraceStatistics(std::string Name, const Trace &Source)
    : Name(std::move(Name)) {
  StringInterner Keys;
  Record EventRecord;
  std::vector<KeyAccess> KeyUses;
  std::vector<double> OperationCounts(Source.Operations.size());
  for (const Event &SourceEvent : Source.Events) {
    int64_t Time = SourceEvent.Time - Source.Events[0].Time;
    if (!Times.empty() && Time > Times.back())
      Gaps.push_back(Time - Times.back());
    Times.push_back(Time);
    ++OperationCounts[SourceEvent.Operation];
    Source.unpackEvent(SourceEvent, EventRecord);
    KeyUses.clear();
    Source.WireProtocol->FindKeys(EventRecord.Tokens, KeyUses);
    for (KeyAccess KeyUse : KeyUses) {
      uint32_t Key = internKey(Keys, SourceEvent.Database,
                               EventRecord.Tokens[KeyUse.TokenIndex]);
      KeyFrequencies.resize(Keys.size());
      ++KeyFrequencies[Key];
    }
  }
  for (uint32_t I = 0; I < OperationCounts.size(); ++I)
    CommandCounts[std::string(Source.Operations[I])] = OperationCounts[I];
  for (uint32_t I = 0; I < Keys.size(); ++I)
    KeyHashes.push_back(computeStableHash(Keys[I]));
  std::ranges::sort(Gaps);
  std::ranges::sort(KeyHashes);
  std::ranges::sort(KeyFrequencies);
  std::ranges::reverse(KeyFrequencies);
}

double computeCramersV(const std::vector<double> &FirstCounts,
                       const std::vector<double> &SecondCounts) {
  double FirstSum = std::reduce(FirstCounts.begin(), FirstCounts.end());
  double SecondSum = std::reduce(SecondCounts.begin(), SecondCounts.end());
  if (!FirstSum || !SecondSum)
    return FirstSum != SecondSum;
  // Chi-squared over N, for a table of two columns.
  double Sum = 0;
  for (size_t I = 0; I < FirstCounts.size(); ++I)
    if (double RowTotal = FirstCounts[I] + SecondCounts[I])
      Sum +=
          std::pow(FirstCounts[I] * SecondSum - SecondCounts[I] * FirstSum, 2) /
          RowTotal;
  return std::sqrt(Sum / (FirstSum * SecondSum * (FirstSum + SecondSum)));
}

std::vector<double>
computeGapBinEdges(const std::vector<const TraceStatistics *> &Traces) {
  constexpr int BinCount = 49;
  double MinGap = INFINITY, MaxGap = 1;
  for (const TraceStatistics *Statistics : Traces)
    if (!Statistics->Gaps.empty()) {
      MinGap = std::min<double>(MinGap, Statistics->Gaps.front());
      MaxGap = std::max<double>(MaxGap, Statistics->Gaps.back());
    }
  MinGap = std::min(MinGap, MaxGap);
  std::vector<double> Edges(BinCount + 1);
  for (int I = 0; I <= BinCount; ++I)
    Edges[I] = MinGap * std::pow(MaxGap / MinGap, 1.0 * I / BinCount);
  return Edges;
}

std::vector<double> countGaps(const TraceStatistics &Statistics,
                              const std::vector<double> &Edges) {
  std::vector<double> Counts;
  auto BinBegin = Statistics.Gaps.begin(), End = Statistics.Gaps.end();
  for (size_t I = 1; I < Edges.size(); ++I) {
    auto BinEnd =
        I + 1 == Edges.size() ? End : std::lower_bound(BinBegin, End, Edges[I]);
    Counts.push_back(BinEnd - std::exchange(BinBegin, BinEnd));
  }
  return Counts;
}

/// Returns the frequencies of the keys that are used at least \p XMin times.
static std::span<const uint64_t> getTail(const TraceStatistics &Source,
                                         uint64_t XMin) {
  return {
      Source.KeyFrequencies.begin(),
      std::ranges::upper_bound(Source.KeyFrequencies, XMin, std::greater())};
}

static double estimateAlpha(std::span<const uint64_t> TailCounts,
                            uint64_t XMin) {
  double Sum = 0;
  for (uint64_t Count : TailCounts)
    Sum += std::log(Count / (XMin - 0.5));
  return TailCounts.empty() ? NAN : 1 + TailCounts.size() / Sum;
}

/// Returns the lower bound whose fit minimizes the Kolmogorov-Smirnov distance
/// to the data (the method of Clauset, Shalizi and Newman).
static uint64_t fitXMin(const TraceStatistics &Source) {
  constexpr size_t MinKeyCount = 10;
  std::vector<uint64_t> Values = Source.KeyFrequencies;
  Values.erase(std::unique(Values.begin(), Values.end()), Values.end());
  uint64_t BestXMin = Values.empty() ? 1 : Values.back();
  double MinDistance = INFINITY;
  // Skip the first bound: a single value fits any power law.
  for (size_t I = 1; I < Values.size(); ++I) {
    std::span<const uint64_t> TailCounts = getTail(Source, Values[I]);
    if (TailCounts.size() < MinKeyCount)
      continue;
    double Alpha = estimateAlpha(TailCounts, Values[I]), Distance = 0;
    for (uint64_t Value : std::span(Values).first(I + 1)) {
      double EmpiricalCcdf =
          1.0 * getTail(Source, Value).size() / TailCounts.size();
      double FittedCcdf =
          std::pow((Value - 0.5) / (Values[I] - 0.5), 1 - Alpha);
      Distance = std::max(Distance, std::abs(EmpiricalCcdf - FittedCcdf));
    }
    if (Distance < MinDistance) {
      MinDistance = Distance;
      BestXMin = Values[I];
    }
  }
  return BestXMin;
}

Fidelity measureFidelity(const TraceStatistics &Original,
                         const TraceStatistics &Candidate) {
  std::map<std::string, double> AllCommands = Original.CommandCounts;
  AllCommands.insert(Candidate.CommandCounts.begin(),
                     Candidate.CommandCounts.end());
  auto GetCommandCounts = [&](const TraceStatistics &Statistics) {
    std::vector<double> Counts;
    Counts.reserve(AllCommands.size());
    for (const auto &[Name, Unused] : AllCommands)
      Counts.push_back(Statistics.CommandCounts.contains(Name)
                           ? Statistics.CommandCounts.at(Name)
                           : 0);
    return Counts;
  };
  std::vector<double> Edges = computeGapBinEdges({&Original, &Candidate});
  std::vector<uint64_t> CommonKeys;
  std::ranges::set_intersection(Original.KeyHashes, Candidate.KeyHashes,
                                std::back_inserter(CommonKeys));
  uint64_t XMin = fitXMin(Original);
  return {
      computeCramersV(GetCommandCounts(Original), GetCommandCounts(Candidate)),
      computeCramersV(countGaps(Original, Edges), countGaps(Candidate, Edges)),
      estimateAlpha(getTail(Candidate, XMin), XMin), XMin,
      Original.KeyHashes.empty()
          ? 1
          : 1.0 * CommonKeys.size() / Original.KeyHashes.size()};
}

} // namespace fire::load
