#include "detect/Report.h"

#include "detect/Plot.h"
#include "monitor/Plot.h"
#include "page/Page.h"
#include "support/Text.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace fire::detect {

static std::string formatQuantity(double Value, const std::string &Unit) {
  std::string Number = std::abs(Value) < 1000 ? fmt::format("{:.4g}", Value)
                                              : fmt::format("{:.0f}", Value);
  return Number + (Unit.empty() || Unit == "%" ? "" : " ") + Unit;
}

std::string describeDiagnosis(const Diagnosis &Explanation) {
  std::string Text =
      fmt::format("{} {} -> {}", Explanation.Feature,
                  formatQuantity(Explanation.Before, Explanation.Unit),
                  formatQuantity(Explanation.After, Explanation.Unit));
  if (Explanation.Before > 0) {
    double Percent = (Explanation.After / Explanation.Before - 1) * 100;
    Text += fmt::format(" ({:+.{}f}%)", Percent,
                        std::abs(Percent) < 1    ? 2
                        : std::abs(Percent) < 10 ? 1
                                                 : 0);
  }
  if (Explanation.Onset)
    Text += *Explanation.Onset > 0
                ? fmt::format(" from {:.3g} s on", *Explanation.Onset)
                : " from the start";
  return Text + "; looks like: " + Explanation.DefectKind;
}

static std::string describeVerdict(const WorkloadVerdict &WorkloadResult) {
  auto FormatRunCount = [](size_t N) {
    return fmt::format("{} run{}", N, N == 1 ? "" : "s");
  };
  const Verdict &Result = WorkloadResult.Result;
  if (!Result.IsAnomaly)
    return fmt::format("undecided: {} against {} are too few",
                       FormatRunCount(WorkloadResult.Test.size()),
                       WorkloadResult.Baseline.size());
  if (!*Result.IsAnomaly)
    return "clean after " + FormatRunCount(Result.RunCount);
  return fmt::format("anomaly after {}: {}", FormatRunCount(Result.RunCount),
                     describeDiagnosis(*Result.Explanation));
}

std::string toText(const std::vector<WorkloadVerdict> &Verdicts) {
  std::string Text;
  for (const WorkloadVerdict &WorkloadResult : Verdicts) {
    Text += fmt::format("{}: {}\n", escapeUnprintable(WorkloadResult.Workload),
                        describeVerdict(WorkloadResult));
    for (const CountChange &Change : WorkloadResult.CountChanges)
      Text +=
          fmt::format("  {} {}: {} {} -> {}\n",
                      Change.Kind == Calls ? "also in" : "work changed in",
                      escapeUnprintable(Change.Function),
                      getCounterName(Change.Kind), Change.Before, Change.After);
  }
  return Text;
}

std::string toJson(const std::vector<WorkloadVerdict> &Verdicts) {
  using Json = nlohmann::ordered_json;
  auto ToJsonOrNull = [](const auto &Value) {
    return Value ? Json(*Value) : Json();
  };
  Json Workloads = Json::array();
  for (const WorkloadVerdict &WorkloadResult : Verdicts) {
    Json Entry = {{"name", WorkloadResult.Workload},
                  {"anomaly", ToJsonOrNull(WorkloadResult.Result.IsAnomaly)},
                  {"runs", WorkloadResult.Result.RunCount},
                  {"metric", nullptr}};
    if (const auto &Explanation = WorkloadResult.Result.Explanation)
      Entry.update(
          {{"metric", monitor::getColumnInfo(Explanation->Metric).Name},
           {"feature", Explanation->Feature},
           {"unit", Explanation->Unit},
           {"before", Explanation->Before},
           {"after", Explanation->After},
           {"from", ToJsonOrNull(Explanation->Onset)},
           {"looks_like", Explanation->DefectKind}});
    if (!WorkloadResult.CountChanges.empty() &&
        WorkloadResult.CountChanges[0].Kind != Calls)
      Entry["function"] = WorkloadResult.CountChanges[0].Function;
    for (const CountChange &Change : WorkloadResult.CountChanges)
      Entry["counts"].push_back({{"function", Change.Function},
                                 {"count", getCounterName(Change.Kind)},
                                 {"before", Change.Before},
                                 {"after", Change.After}});
    for (size_t Leaf = 0;
         size_t Cluster : WorkloadResult.RunClustering.Clusters)
      Entry["clusters"][Cluster].push_back(WorkloadResult.LeafNames[Leaf++]);
    Workloads.push_back(Entry);
  }
  return Json{{"format", 1}, {"workloads", Workloads}}.dump(
             2, ' ', false, Json::error_handler_t::replace) +
         "\n";
}

std::string toHtml(const std::vector<WorkloadVerdict> &Verdicts) {
  page::Page Document("Resource profiles");
  page::Table Summary{{"Workload", "Verdict"}};
  for (const WorkloadVerdict &WorkloadResult : Verdicts)
    Summary.Rows.push_back(
        {WorkloadResult.Workload, describeVerdict(WorkloadResult)});
  Document.addTable(Summary);
  for (const WorkloadVerdict &WorkloadResult : Verdicts) {
    Document.addHeading(WorkloadResult.Workload);
    page::Table CountTable{{"Function", "Count", "Before", "After"}};
    for (const CountChange &Change : WorkloadResult.CountChanges)
      CountTable.Rows.push_back({Change.Function, getCounterName(Change.Kind),
                                 std::to_string(Change.Before),
                                 std::to_string(Change.After)});
    if (!CountTable.Rows.empty())
      Document.addTable(CountTable);
    Document.addCharts(
        monitor::plotProfiles({{"baseline", WorkloadResult.Baseline},
                               {"test", WorkloadResult.Test}}));
    if (!WorkloadResult.RunClustering.Clusters.empty())
      Document.addTree(
          plotClustering(WorkloadResult.RunClustering, WorkloadResult.LeafNames,
                         WorkloadResult.Result.RunCount, "baseline", "test"));
  }
  return Document.renderHtml();
}

ExitCode getExitStatus(const std::vector<WorkloadVerdict> &Verdicts) {
  ExitCode Status = ExitCode::Success;
  for (const WorkloadVerdict &WorkloadResult : Verdicts) {
    if (!WorkloadResult.Result.IsAnomaly)
      Status = ExitCode::Undecided;
    else if (*WorkloadResult.Result.IsAnomaly)
      return ExitCode::GateFailed;
  }
  return Status;
}

} // namespace fire::detect
