// The JSON report, for other programs to read.
#include "report/Concerns.h"
#include "report/Format.h"
#include "report/JsonText.h"
#include "report/Profiles.h"
#include "support/Registry.h"
#include "support/Text.h"

namespace fire {
namespace {

Json toJsonOrNull(const std::string &Text) {
  return Text.empty() ? Json() : Json(Text);
}

Json describeSummary(const Results &Results) {
  Summary Totals = summarizeResults(Results);
  Json Object;
  auto AddRate = [&](const std::string &Name, std::optional<Rate> Estimate) {
    Object[Name] = Estimate ? Json(Estimate->Percent) : Json();
    if (Estimate && Results.Population)
      Object[Name + "_interval"] = {Estimate->Low, Estimate->High};
  };
  AddRate("score", Totals.Score);
  AddRate("reached_score", Totals.ReachedScore);
  Object["outcomes"] = Json::object();
  for (size_t I = 0; I < OutcomeNames.size(); ++I)
    if (Totals.Counts[I])
      Object["outcomes"][OutcomeNames[I]] = Totals.Counts[I];
  Object["finished"] = Results.Experiments.size();
  Object["planned"] = Results.PlannedCount;
  Object["population"] = Results.Population ? Json(Results.Population) : Json();
  Object["shard"] = toJsonOrNull(Results.Shard);
  Object["skipped_sites"] = Results.SkippedSites;
  Object["reused"] = Results.ReusedCount;
  Object["executed"] =
      Results.Experiments.size() -
      std::min<uint64_t>(Results.ReusedCount, Results.Experiments.size());
  Object["failure"] = toJsonOrNull(Results.Failure);
  Object["unanalyzed"] = Json::array();
  Object["filtered"] = Json::array();
  for (const auto &[File, Reason] : Results.UnanalyzedFiles)
    Object["unanalyzed"].push_back({{"file", File}, {"reason", Reason}});
  for (const auto &[Filter, Count, Unit] : Results.Filters)
    Object["filtered"].push_back(
        {{"filter", Filter}, {"count", Count}, {"unit", Unit}});
  Object["notes"] = Results.Notes;
  return Object;
}

/// Uses the keys of `fire detect`. Returns null if there is no profile verdict.
Json describeProfile(const Verdict &Verdict) {
  if (!Verdict.ProfiledRuns)
    return {};
  return {{"anomaly", Verdict.IsUndecided
                          ? Json()
                          : Json(Verdict.Result == Outcome::Anomaly)},
          {"runs", Verdict.ProfiledRuns}};
}

Json describeProfiles(const Results &Results) {
  ProfileTable Table = tabulateProfiles(Results);
  Json Rows = Json::array();
  for (const ProfileTable::Row &Row : Table.Rows) {
    Json Cells = Json::array();
    for (const Verdict *Cell : Row.Cells)
      Cells.push_back(Cell ? Json{{"outcome", getOutcomeName(Cell->Result)},
                                  {"reason", toJsonOrNull(Cell->Reason)},
                                  {"profile", describeProfile(*Cell)}}
                           : Json());
    Rows.push_back({{"name", Row.Name},
                    {"fault", Row.Fault ? Json(Row.Fault->FaultId) : Json()},
                    {"cells", Cells}});
  }
  return {{"workloads", Table.Workloads}, {"rows", Rows}};
}

Json toJson(const Experiment &Experiment, const Concern *Kind) {
  Json Object;
  Object["id"] = Experiment.Id;
  Object["fault"] = Experiment.FaultId;
  Object["kind"] = Experiment.Kind;
  Object["model"] = Experiment.Model;
  Object["file"] = Experiment.File;
  Object["line"] = Experiment.Line;
  Object["column"] = Experiment.Column;
  Object["function"] = Experiment.Function;
  Object["change"] = Experiment.Change;
  Object["workload"] = toJsonOrNull(Experiment.Workload);
  Object["outcome"] = getOutcomeName(Experiment.FinalVerdict.Result);
  Object["concern"] = Kind ? Json(Kind->Name) : Json();
  Object["test"] = toJsonOrNull(Experiment.FinalVerdict.CaughtBy);
  Object["reason"] = toJsonOrNull(Experiment.FinalVerdict.Reason);
  Object["hits"] = Experiment.FinalVerdict.Hits;
  Object["injections"] = Experiment.FinalVerdict.Injections;
  Object["injected"] = splitList(Experiment.FinalVerdict.Injected, '\n');
  Object["seconds"] = Experiment.FinalVerdict.Seconds;
  Object["profile"] = describeProfile(Experiment.FinalVerdict);
  if (double Time = Experiment.FinalVerdict.RecoverySeconds; Time != NoRecovery)
    Object["recovery"] = {
        {"recovered", std::isfinite(Time)},
        {"seconds", std::isfinite(Time) ? Json(Time) : Json()}};
  return Object;
}

std::string writeJson(const Results &Results) {
  std::string Text =
      "{\"format\":1,\n\"summary\":" + dumpJson(describeSummary(Results)) +
      ",\n\"profiles\":" + dumpJson(describeProfiles(Results)) +
      ",\n\"experiments\":[";
  std::vector<const Concern *> ExperimentConcerns = findConcerns(Results);
  for (size_t I = 0; I < ExperimentConcerns.size(); ++I)
    appendJsonElement(Text,
                      toJson(Results.Experiments[I], ExperimentConcerns[I]));
  Text += "\n]}\n";
  return Text;
}

const Registration<ReportFormat> JsonFormat({"json", ".json", writeJson});

} // namespace
} // namespace fire
