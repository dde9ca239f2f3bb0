#include "load/report/Report.h"
#include "load/report/Terminal.h"
#include "load/synth/Fidelity.h"

#include <fmt/core.h>

namespace fire::load {

using page::Chart;

static page::Table
buildFidelityTable(const std::vector<TraceStatistics> &Traces) {
  page::Table Table{{"trace", "events", "seconds", "command V", "gap V",
                     "alpha", "keys", "keys kept"}};
  auto FormatFixed = [](double Value) {
    return std::isnan(Value) ? "-" : fmt::format("{:.4f}", Value);
  };
  for (const TraceStatistics &Statistics : Traces) {
    Fidelity Metrics = measureFidelity(Traces[0], Statistics);
    bool IsOriginal = Table.Rows.empty();
    Table.Rows.push_back(
        {Statistics.Name, std::to_string(Statistics.Times.size()),
         formatNumber(Statistics.Times.back() / 1e6),
         IsOriginal ? "" : FormatFixed(Metrics.CommandV),
         IsOriginal ? "" : FormatFixed(Metrics.GapV),
         FormatFixed(Metrics.Alpha),
         std::to_string(Statistics.KeyFrequencies.size()),
         IsOriginal ? "" : fmt::format("{:.2f}%", Metrics.KeyCoverage * 100)});
  }
  return Table;
}

std::string toText(const std::vector<TraceStatistics> &Traces) {
  return drawTable(buildFidelityTable(Traces));
}

static Chart buildCommandMixChart(const std::vector<TraceStatistics> &Traces) {
  constexpr size_t MaxBars = 16;
  std::map<std::string, double> Fractions;
  for (const TraceStatistics &Statistics : Traces)
    for (const auto &[Name, Count] : Statistics.CommandCounts)
      Fractions[Name] += Count / Statistics.Times.size();
  std::multimap<double, std::string, std::greater<>> RankedCommands;
  for (const auto &[Name, Fraction] : Fractions)
    RankedCommands.emplace(Fraction, Name);
  Chart Plot{
      .Title = "Command mix", .Type = Chart::Kind::Bars, .Y = {"% of events"}};
  for (const auto &[Fraction, Name] : RankedCommands)
    if (Plot.Categories.size() < MaxBars)
      Plot.Categories.push_back(Name);
  for (const TraceStatistics &Statistics : Traces) {
    page::Series &Bars =
        Plot.DataSeries.emplace_back(page::Series{Statistics.Name});
    for (const std::string &Name : Plot.Categories)
      Bars.Y.push_back(Statistics.CommandCounts.contains(Name)
                           ? 100 * Statistics.CommandCounts.at(Name) /
                                 Statistics.Times.size()
                           : 0);
  }
  return Plot;
}

static Chart buildGapChart(const std::vector<TraceStatistics> &Traces) {
  std::vector<const TraceStatistics *> TracePointers;
  TracePointers.reserve(Traces.size());
  for (const TraceStatistics &Statistics : Traces)
    TracePointers.push_back(&Statistics);
  std::vector<double> Edges = computeGapBinEdges(TracePointers);
  Chart Plot{
      .Title = "Gaps between events", .X = {"ms", true}, .Y = {"% of gaps"}};
  for (const TraceStatistics &Statistics : Traces) {
    page::Series &Line =
        Plot.DataSeries.emplace_back(page::Series{Statistics.Name});
    std::vector<double> GapCounts = countGaps(Statistics, Edges);
    for (size_t I = 0; I < GapCounts.size(); ++I) {
      Line.X.push_back(std::sqrt(Edges[I] * Edges[I + 1]) / 1e3);
      Line.Y.push_back(100 * GapCounts[I] / Statistics.Gaps.size());
    }
  }
  return Plot;
}

static Chart buildRateChart(const std::vector<TraceStatistics> &Traces) {
  int64_t MaxTime = 0;
  for (const TraceStatistics &Statistics : Traces)
    MaxTime = std::max(MaxTime, Statistics.Times.back());
  int64_t SliceWidth = getDefaultSliceWidth(MaxTime * 1000) / 1000;
  Chart Plot{
      .Title = "Rate over time", .X = {"seconds"}, .Y = {"events per second"}};
  for (const TraceStatistics &Statistics : Traces) {
    page::Series &Line =
        Plot.DataSeries.emplace_back(page::Series{Statistics.Name});
    for (int64_t Start = 0; Start <= Statistics.Times.back();
         Start += SliceWidth)
      Line.X.push_back((Start + SliceWidth / 2.0) / 1e6);
    Line.Y.resize(Line.X.size());
    for (int64_t Time : Statistics.Times)
      Line.Y[Time / SliceWidth] += 1e6 / SliceWidth;
  }
  return Plot;
}

static Chart buildPopularityChart(const std::vector<TraceStatistics> &Traces) {
  Chart Plot{
      .Title = "Key popularity", .X = {"rank", true}, .Y = {"uses", true}};
  for (const TraceStatistics &Statistics : Traces) {
    page::Series &Line =
        Plot.DataSeries.emplace_back(page::Series{Statistics.Name});
    size_t KeyCount = Statistics.KeyFrequencies.size();
    for (size_t Rank = 1; Rank <= KeyCount;
         Rank = std::max(Rank + 1, std::min(KeyCount, Rank + Rank / 50))) {
      Line.X.push_back(Rank);
      Line.Y.push_back(Statistics.KeyFrequencies[Rank - 1]);
    }
  }
  return Plot;
}

std::string toHtml(const std::vector<TraceStatistics> &Traces) {
  page::Page Page("Fidelity to " + Traces[0].Name);
  Page.addTable(buildFidelityTable(Traces));
  Page.addParagraph("Cramér's V is 0 when two traces have the same "
                    "distribution of commands, or of gaps, and 1 when the "
                    "distributions are disjoint. Alpha is the exponent of the "
                    "power law of key popularity.");
  Page.addCharts({buildCommandMixChart(Traces), buildGapChart(Traces),
                  buildRateChart(Traces), buildPopularityChart(Traces)});
  return Page.renderHtml();
}

} // namespace fire::load
