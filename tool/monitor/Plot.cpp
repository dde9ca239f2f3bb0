#include "monitor/Plot.h"

#include <fmt/core.h>

#include <map>

namespace fire::monitor {

/// More series would overlap too much to be readable.
static constexpr size_t MaxRuns = 30;

static std::string_view getTitle(Column Metric) {
  static const std::map<Column, std::string_view> Titles = {
      {Cpu, "CPU load"},
      {Rss, "Resident memory"},
      {IoOps, "I/O operations"},
      {IoBytes, "I/O bytes"},
      {Threads, "Threads"},
      {Descriptors, "Open descriptors"},
      {ContextSwitches, "Context switches"},
      {PageFaults, "Page faults"},
      {Gpu, "GPU load"},
      {GpuMemory, "GPU memory"}};
  return Titles.contains(Metric) ? Titles.at(Metric)
                                 : getColumnInfo(Metric).Name;
}

/// Adds no chart if every value of \p Metric is 0.
static void addChart(std::vector<page::Chart> &Charts,
                     const std::vector<RunGroup> &Groups, Column Metric,
                     bool IsCumulative, std::string_view Title,
                     std::string_view Unit) {
  page::Chart Chart{
      .Title = fmt::format("{}{}", Title, IsCumulative ? " so far" : ""),
      .Type = page::Chart::Kind::Points,
      .X = {"seconds"},
      .Y = {std::string(Unit)}};
  bool HasData = false;
  for (const auto &[Name, Runs] : Groups)
    for (const Profile &Run : Runs.first(std::min(Runs.size(), MaxRuns))) {
      HasData |= Run.getPeak(Metric) > 0;
      if (Run.getRowCount() > 2)
        Chart.Type = page::Chart::Kind::Lines;
      Chart.DataSeries.push_back(
          {Name, Run[Time],
           IsCumulative ? Run.computeCumulativeValues(Metric) : Run[Metric]});
    }
  if (HasData)
    Charts.push_back(std::move(Chart));
}

std::vector<page::Chart> plotProfiles(const std::vector<RunGroup> &Groups) {
  std::vector<page::Chart> Charts;
  for (Column Metric : Groups[0].Runs[0].getColumns()) {
    // CPU load is noisy, so its cumulative sum shows a small change better.
    if (Metric == Cpu)
      addChart(Charts, Groups, Cpu, true, "CPU time", "seconds");
    if (const ColumnInfo &MetricInfo = getColumnInfo(Metric);
        Metric != Time && Metric != PeakRss)
      addChart(Charts, Groups, Metric,
               MetricInfo.ValueKind == ColumnInfo::Kind::Count,
               getTitle(Metric), MetricInfo.Unit);
  }
  return Charts;
}

} // namespace fire::monitor
