// The report in the mutation-testing-report schema, which Stryker's viewers
// read. Each experiment maps to one mutant, so that their score equals FIRE's.
#include "report/Format.h"
#include "report/JsonText.h"
#include "report/Listing.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <set>

namespace fire {
namespace {

const char *getStatus(Outcome Result) {
  switch (Result) {
  case Outcome::NotReached:
    return "NoCoverage";
  case Outcome::Masked:
    return "Survived";
  case Outcome::Hang:
    return "Timeout";
  case Outcome::Error:
    return "RuntimeError";
  default:
    return "Killed";
  }
}

/// Returns the test or workload that caught the fault, or "" if none did.
std::string getKillingTest(const Experiment &Experiment) {
  return !isCaught(Experiment.FinalVerdict.Result) ? ""
         : Experiment.Workload.empty()
             ? escapeUnprintable(Experiment.FinalVerdict.CaughtBy)
             : "workload " + escapeUnprintable(Experiment.Workload);
}

Json describeMutant(const Experiment &Experiment, const Listing &Source) {
  auto GetPosition = [&](size_t Offset) {
    auto [Line, Column] = Source.getTextPosition(Offset);
    return Json{{"line", Line}, {"column", Column}};
  };
  auto [Begin, End] = Source.getRange(Experiment);
  std::string Description = Experiment.Change;
  if (!Experiment.Workload.empty())
    Description += ", workload " + Experiment.Workload;
  Json Object = {
      {"id", Experiment.Id},
      {"mutatorName", escapeUnprintable(Experiment.Model)},
      {"description", escapeUnprintable(Description)},
      {"location", {{"start", GetPosition(Begin)}, {"end", GetPosition(End)}}},
      {"status", getStatus(Experiment.FinalVerdict.Result)},
      {"statusReason",
       escapeUnprintable(describeOutcome(Experiment.FinalVerdict))},
      {"duration", Experiment.FinalVerdict.Seconds * 1e3}};
  if (!Source.getEdits(Experiment).empty())
    Object["replacement"] = Source.getReplacement(Experiment);
  if (std::string KillingTest = getKillingTest(Experiment);
      !KillingTest.empty())
    Object["killedBy"] = {KillingTest};
  return Object;
}

std::string formatFile(const Results &Results,
                       std::span<const Experiment> FileExperiments) {
  const std::string &File = FileExperiments[0].File;
  auto It = Results.Sources.find(File);
  bool IsSourceMissing = It == Results.Sources.end();
  // The schema requires a source, and viewers require every mutant to lie in
  // it.
  std::string Placeholder =
      "/* The source is not in the results. */" +
      std::string(IsSourceMissing ? FileExperiments.back().Line : 0, '\n');
  Listing Source(IsSourceMissing ? Placeholder : It->second);
  std::string Text =
      dumpJson(escapeUnprintable(File)) +
      ":{\"language\":" + dumpJson(File.ends_with(".c") ? "c" : "cpp") +
      ",\"source\":" + dumpJson(Source.getText()) + ",\"mutants\":[";
  for (Experiment Experiment : FileExperiments) {
    if (IsSourceMissing) {
      Experiment.Edits.clear();
      Experiment.EndLine = Experiment.Line;
      Experiment.Column = Experiment.EndColumn = 1;
    }
    appendJsonElement(Text, describeMutant(Experiment, Source));
  }
  return Text += "]}";
}

std::string writeStryker(const Results &Results) {
  std::set<std::string> KillingTests;
  for (const Experiment &Experiment : Results.Experiments)
    KillingTests.insert(getKillingTest(Experiment));
  KillingTests.erase("");
  Json Tests = Json::array();
  for (const std::string &Name : KillingTests)
    Tests.push_back({{"id", Name}, {"name", Name}});
  std::string Text =
      dumpJson({{"schemaVersion", "2"},
                {"thresholds", {{"high", 80}, {"low", 60}}},
                {"framework", {{"name", "FIRE"}, {"version", FIRE_VERSION}}},
                {"config", {{"incomplete", listCampaignErrors(Results)}}},
                // The schema uses the empty name for tests whose file is
                // unknown.
                {"testFiles", Json::object({{"", {{"tests", Tests}}}})}});
  Text.pop_back();
  Text += ",\n\"files\":{";
  for (std::span<const Experiment> FileExperiments : splitByFile(Results))
    Text += (Text.ends_with('{') ? "\n" : ",\n") +
            formatFile(Results, FileExperiments);
  return Text += "\n}}\n";
}

const Registration<ReportFormat> Stryker({"stryker", "", writeStryker, true});

} // namespace
} // namespace fire
