#include "report/html/Plots.h"

#include "detect/Plot.h"
#include "monitor/Plot.h"

#include <fmt/format.h>

#include <cmath>

namespace fire {

static constexpr const char *OriginalLabel = "original",
                            *FaultyLabel = "with the fault";

static std::vector<page::Chart> plotLoad(const Timeline &TimeSeries) {
  std::vector<page::Chart> Charts;
  using Bucket = Timeline::Bucket;
  auto AddChart = [&](const char *Title, const char *Unit,
                      double Bucket::*Value) {
    page::Chart Chart{.Title = Title, .X = {"seconds"}, .Y = {Unit}};
    bool HasData = false;
    for (auto [Name, Buckets] :
         {std::pair(OriginalLabel, &TimeSeries.GoldenLoad),
          {FaultyLabel, &TimeSeries.FaultyLoad}}) {
      page::Series &Line = Chart.DataSeries.emplace_back(page::Series{Name});
      for (const Bucket &Point : *Buckets) {
        HasData |= Point.*Value > 0;
        Line.X.push_back(Point.Time);
        // A bucket with no requests has no latency.
        Line.Y.push_back(
            Value == &Bucket::Latency && !Point.Latency ? NAN : Point.*Value);
      }
    }
    if (TimeSeries.WindowStart || TimeSeries.WindowEnd)
      Chart.Spans = {{TimeSeries.WindowStart,
                      TimeSeries.WindowEnd ? TimeSeries.WindowEnd
                                           : TimeSeries.FaultyLoad.back().Time,
                      "fault"}};
    if (HasData)
      Charts.push_back(std::move(Chart));
  };
  if (!TimeSeries.FaultyLoad.empty()) {
    AddChart("Load served", "successes per second", &Bucket::Succeeded);
    AddChart("Mean latency", "ms", &Bucket::Latency);
    AddChart("Failed requests", "per second", &Bucket::Failed);
  }
  return Charts;
}

static std::string plotTree(const Timeline &TimeSeries) {
  std::vector<std::string> Texts, Names;
  for (auto [Name, Runs] : {std::pair(OriginalLabel, &TimeSeries.GoldenRuns),
                            {FaultyLabel, &TimeSeries.FaultyRuns}})
    for (size_t RunNumber = 0; const monitor::Profile &Run : *Runs) {
      Texts.push_back(detect::formatTricorderText(Run));
      Names.push_back(fmt::format("{}, run {}", Name, ++RunNumber));
    }
  if (Texts.size() < 3)
    return "null";
  detect::DistanceMatrix Matrix(detect::Compressor::Zlib);
  Matrix.addTexts(Texts);
  detect::Clustering RunClustering{detect::joinNeighbours(Matrix.getRows())};
  RunClustering.Clusters = detect::findClusters(RunClustering.JoinTree);
  return toJson(detect::plotClustering(RunClustering, Names,
                                       TimeSeries.FaultyRuns.size(),
                                       OriginalLabel, FaultyLabel));
}

static std::string formatCharts(const std::vector<page::Chart> &Charts) {
  std::vector<std::string> Specs(Charts.size());
  for (size_t I = 0; I < Charts.size(); ++I)
    Specs[I] = toJson(Charts[I]);
  return fmt::format("[{}]", fmt::join(Specs, ","));
}

std::string plotTimeline(const Verdict &Verdict) {
  const Timeline &TimeSeries = Verdict.TimeSeries;
  std::vector<page::Chart> Resources;
  if (!TimeSeries.FaultyRuns.empty())
    Resources = monitor::plotProfiles({{OriginalLabel, TimeSeries.GoldenRuns},
                                       {FaultyLabel, TimeSeries.FaultyRuns}});
  return fmt::format(R"({{"load":{},"resources":{},"tree":{}}})",
                     formatCharts(plotLoad(TimeSeries)),
                     formatCharts(Resources), plotTree(TimeSeries));
}

} // namespace fire
