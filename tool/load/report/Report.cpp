#include "load/report/Report.h"

#include "load/report/Terminal.h"
#include "monitor/Plot.h"
#include "support/Csv.h"
#include "support/Text.h"

#include <fmt/core.h>

namespace fire::load {

using page::Chart;
using page::Table;
using std::to_string;

static Table buildOperationTable(const Run &Aggregate) {
  Table Result{{"operation", "sent", "errors", "mean ms", "p50 ms", "p90 ms",
                "p99 ms", "p99.9 ms", "max ms"}};
  auto AddRow = [&](const std::string &Name,
                    const RequestStatistics &Statistics) {
    auto &Row = Result.Rows.emplace_back();
    Row = {Name, to_string(Statistics.SentCount),
           to_string(Statistics.ErrorCount),
           formatNumber(Statistics.Latency.getMean())};
    for (double Percent : {50.0, 90.0, 99.0, 99.9, 100.0})
      Row.push_back(formatNumber(Statistics.Latency.getPercentile(Percent)));
  };
  for (const auto &[Name, Statistics] : Aggregate.Operations)
    AddRow(Name, Statistics);
  if (Result.Rows.size() > 1)
    AddRow("all", Aggregate.computeTotal());
  return Result;
}

static Table buildErrorTable(const Run &Aggregate) {
  Table Result{{"error", "count", "first"}};
  for (const auto &[Kind, Count] : Aggregate.Errors)
    Result.Rows.push_back({Kind, to_string(Count),
                           Aggregate.ErrorExamples.contains(Kind)
                               ? Aggregate.ErrorExamples.at(Kind)
                               : ""});
  return Result;
}

static Table buildSkippedTable(const CountMap &SkippedByKind) {
  Table Result{{"skipped", "count"}};
  for (const auto &[Kind, Count] : SkippedByKind)
    Result.Rows.push_back({Kind, to_string(Count)});
  return Result;
}

static Table buildResponseTable(const Plan &LoadPlan,
                                const Summary &TargetSummary) {
  constexpr size_t MaxRows = 40;
  Table Result{{"change in " + LoadPlan.Unit, "metric", "before", "after",
                "gain", "overshoot", "settling time"}};
  for (const auto &[Change, Metric, Response] : TargetSummary.Responses) {
    if (Result.Rows.size() == MaxRows) {
      Result.Rows.push_back({"and more: see --json"});
      break;
    }
    Result.Rows.push_back(
        {fmt::format("{} to {} at {} s", formatNumber(Change.OldLevel),
                     formatNumber(Change.NewLevel),
                     formatNumber(Change.RampStart)),
         Metric == "latency" ? "mean latency, ms" : "throughput, 1/s",
         formatNumber(Response.InitialValue), formatNumber(Response.FinalValue),
         formatNumber(Response.Gain),
         std::isnan(Response.Overshoot)
             ? "-"
             : fmt::format("{:.0f}%", Response.Overshoot * 100),
         Response.Outcome == StepResponse::Verdict::Settled
             ? fmt::format("{} s, to within {}",
                           formatNumber(Response.SettlingTime),
                           formatNumber(Response.Tolerance))
             : getVerdictName(Response.Outcome)});
  }
  return Result;
}

static std::vector<Table> buildTables(const Plan &LoadPlan,
                                      const Summary &TargetSummary) {
  std::vector<Table> Tables = {
      buildResponseTable(LoadPlan, TargetSummary),
      buildOperationTable(TargetSummary.Aggregate),
      buildErrorTable(TargetSummary.Aggregate),
      buildSkippedTable(TargetSummary.Aggregate.SkippedByKind)};
  std::erase_if(Tables,
                [](const Table &Result) { return Result.Rows.empty(); });
  return Tables;
}

static std::vector<page::Figure> buildFigures(const Summary &TargetSummary) {
  const Run &Aggregate = TargetSummary.Aggregate;
  RequestStatistics Total = Aggregate.computeTotal();
  std::vector<page::Figure> Figures = {
      {"sent", to_string(Total.SentCount)},
      {"errors", to_string(Total.ErrorCount)},
      {"seconds", formatNumber(Aggregate.Elapsed / 1e9)},
      {"throughput",
       formatNumber(Total.SuccessCount * 1e9 / Aggregate.Elapsed) + "/s"},
      {"latency, p99", formatNumber(Total.Latency.getPercentile(99)) + " ms"}};
  if (Aggregate.Lateness.SampleCount)
    Figures.push_back(
        {"own lateness, p99",
         formatNumber(Aggregate.Lateness.getPercentile(99)) + " ms"});
  for (auto [Label, Count] :
       {std::pair("connections", Aggregate.ConnectionCount),
        {"visits", Aggregate.VisitCount},
        {"abandoned visits", Total.AbandonedCount},
        {"still blocked", Aggregate.BlockedCount},
        {"replications", TargetSummary.ReplicationCount > 1
                             ? TargetSummary.ReplicationCount
                             : 0}})
    if (Count)
      Figures.push_back({Label, to_string(Count)});
  return Figures;
}

std::string toText(const Plan &LoadPlan,
                   const std::vector<Summary> &Summaries) {
  if (Summaries.empty())
    return fmt::format(
        "{}: {}\n{}{}", escapeUnprintable(LoadPlan.Name), LoadPlan.Unit,
        drawPlot(LoadPlan.Times, LoadPlan.Levels, 8),
        LoadPlan.SkippedByKind.empty()
            ? ""
            : '\n' + drawTable(buildSkippedTable(LoadPlan.SkippedByKind)));
  std::string Text;
  for (const Summary &TargetSummary : Summaries) {
    Text += escapeUnprintable(fmt::format("{}{} against {}\n",
                                          Text.empty() ? "" : "\n",
                                          LoadPlan.Name, TargetSummary.Target));
    for (const page::Figure &Figure : buildFigures(TargetSummary))
      Text += fmt::format("  {:<18} {}\n", Figure.Label, Figure.Value);
    if (!LoadPlan.Changes.empty())
      for (auto [Name, Title] : {std::pair("throughput", "throughput, 1/s"),
                                 {"latency", "mean latency, ms"}})
        Text += fmt::format("\n{}\n{}", Title,
                            drawPlot(TargetSummary.Times,
                                     TargetSummary.getSeries(Name).Mean, 4));
    for (const Table &ResultTable : buildTables(LoadPlan, TargetSummary))
      Text += '\n' + drawTable(ResultTable);
  }
  return Text;
}

static Chart buildChart(const Plan &LoadPlan,
                        const std::vector<Summary> &Summaries,
                        std::string_view Name, const char *Title,
                        const char *Unit) {
  Chart Plot{.Title = Title, .X = {"seconds"}, .Y = {Unit}};
  for (const Summary &TargetSummary : Summaries) {
    const MetricSeries &Metric = TargetSummary.getSeries(Name);
    page::Series &Line = Plot.DataSeries.emplace_back(
        page::Series{TargetSummary.Target, TargetSummary.Times, Metric.Mean});
    for (size_t I = 0; I < Metric.Margin.size(); ++I) {
      Line.Low.push_back(std::max(Metric.Mean[I] - Metric.Margin[I], 0.0));
      Line.High.push_back(Metric.Mean[I] + Metric.Margin[I]);
    }
  }
  for (const LoadChange &Change : LoadPlan.Changes)
    Plot.Spans.push_back({Change.RampStart, Change.RampEnd});
  return Plot;
}

static std::vector<Chart> buildCharts(const Plan &LoadPlan,
                                      const std::vector<Summary> &Summaries) {
  std::vector<Chart> Charts;
  auto AddChart = [&](std::string_view Name, const char *Title,
                      const char *Unit) {
    auto IsPositive = [](double Value) { return Value > 0; };
    if (std::ranges::any_of(Summaries, [&](const Summary &TargetSummary) {
          return std::ranges::any_of(TargetSummary.getSeries(Name).Mean,
                                     IsPositive);
        }))
      Charts.push_back(buildChart(LoadPlan, Summaries, Name, Title, Unit));
  };
  AddChart("latency", "Mean latency", "ms");
  if (!LoadPlan.Times.empty())
    Charts.push_back(
        {.Title = "Planned load",
         .X = {"seconds"},
         .Y = {LoadPlan.Unit},
         .DataSeries = {{"plan", LoadPlan.Times, LoadPlan.Levels}}});
  AddChart("throughput", "Throughput", "successes per second");
  AddChart("p50", "Median latency", "ms");
  AddChart("p90", "Latency, 90th percentile", "ms");
  AddChart("p99", "Latency, 99th percentile", "ms");
  AddChart("errors", "Errors", "per second");
  AddChart("abandoned", "Abandoned visits", "per second");
  return Charts;
}

std::string toHtml(const Plan &LoadPlan,
                   const std::vector<Summary> &Summaries) {
  page::Page Page("Load: " + LoadPlan.Name);
  std::vector<monitor::RunGroup> Resources;
  for (const Summary &TargetSummary : Summaries) {
    for (const std::string &Warning : TargetSummary.Warnings)
      Page.addWarning(TargetSummary.Target + ": " + Warning);
    if (!TargetSummary.Resources.empty())
      Resources.push_back({TargetSummary.Target, TargetSummary.Resources});
  }
  if (Summaries.size() == 1)
    Page.addFigures(buildFigures(Summaries[0]));
  if (!Summaries.empty() && Summaries[0].ReplicationCount > 1)
    Page.addParagraph("Each line is the mean of the replications, with its 95% "
                      "confidence band.");
  Page.addCharts(buildCharts(LoadPlan, Summaries));
  for (const Summary &TargetSummary : Summaries) {
    Page.addHeading(TargetSummary.Target);
    if (Summaries.size() > 1)
      Page.addFigures(buildFigures(TargetSummary));
    for (const Table &ResultTable : buildTables(LoadPlan, TargetSummary))
      Page.addTable(ResultTable);
  }
  if (!Resources.empty()) {
    Page.addHeading("The server's resources");
    Page.addCharts(monitor::plotProfiles(Resources));
  }
  return Page.renderHtml();
}

std::string toCsv(const Plan &LoadPlan, const std::vector<Summary> &Summaries) {
  std::string Text = Summaries.empty() ? "time,load\n" : "target,time";
  if (Summaries.empty()) {
    for (size_t I = 0; I < LoadPlan.Times.size(); ++I)
      Text += fmt::format("{},{}\n", LoadPlan.Times[I], LoadPlan.Levels[I]);
    return Text;
  }
  for (const MetricSeries &Metric : Summaries[0].Metrics)
    Text += fmt::format(",{0},{0}_margin", Metric.Name);
  auto FormatCell = [](const std::vector<double> &Values, size_t I) {
    return I < Values.size() && !std::isnan(Values[I])
               ? fmt::format(",{:.7g}", Values[I])
               : ",";
  };
  for (const Summary &TargetSummary : Summaries)
    for (size_t I = 0; I < TargetSummary.Times.size(); ++I) {
      Text += '\n' + formatCsvField(TargetSummary.Target) +
              FormatCell(TargetSummary.Times, I);
      for (const MetricSeries &Metric : TargetSummary.Metrics)
        Text += FormatCell(Metric.Mean, I) + FormatCell(Metric.Margin, I);
    }
  return Text + '\n';
}

} // namespace fire::load
