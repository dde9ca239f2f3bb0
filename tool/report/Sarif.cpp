// The SARIF 2.1.0 report, for code scanning and editors: one result per
// experiment that needs action, in ranking order.
#include "report/Concerns.h"
#include "report/Format.h"
#include "report/JsonText.h"
#include "report/Listing.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <fmt/core.h>

namespace fire {
namespace {

/// Even in plain text, SARIF reads {0} as a placeholder and [a](b) as a link.
Json makeMessage(std::string_view Text) {
  std::string Escaped;
  for (char C : escapeUnprintable(Text)) {
    if (C == '(' && Escaped.ends_with(']'))
      Escaped += ' ';
    Escaped.append(C == '{' || C == '}' ? 2 : 1, C);
  }
  return {{"text", Escaped}};
}

std::string encodeUri(std::string_view Path) {
  std::string Uri;
  for (unsigned char C : Path)
    if (isalnum(C) || std::string_view("-._~/").find(C) != Path.npos)
      Uri += char(C);
    else
      Uri += fmt::format("%{:02X}", C);
  return Uri;
}

const char *getLevel(const Concern &Kind) {
  return !Kind.IsFailure || !Kind.Weight ? "note"
         : Kind.Weight > 2               ? "error"
                                         : "warning";
}

Json describeTool() {
  Json Rules;
  for (const Concern &Rule : Concerns)
    Rules.push_back({{"id", Rule.Name},
                     {"shortDescription", makeMessage(Rule.Title)},
                     {"fullDescription", makeMessage(Rule.Advice)},
                     {"help", makeMessage(Rule.Advice)},
                     {"defaultConfiguration", {{"level", getLevel(Rule)}}}});
  return {{"driver",
           {{"name", "FIRE"}, {"version", FIRE_VERSION}, {"rules", Rules}}}};
}

Json describeLocation(const Experiment &Experiment,
                      const std::map<std::string, Listing> &Listings) {
  Json Region = {{"startLine", std::max(Experiment.Line, 1U)}};
  if (auto Source = Listings.find(Experiment.File); Source != Listings.end()) {
    auto [Begin, End] = Source->second.getRange(Experiment);
    Listing::Position StartPosition = Source->second.getFilePosition(Begin),
                      EndPosition = Source->second.getFilePosition(End);
    Region = {{"startLine", StartPosition.Line},
              {"startColumn", StartPosition.Column},
              {"endLine", EndPosition.Line},
              {"endColumn", EndPosition.Column}};
  }
  Json Location = {
      {"physicalLocation",
       {{"artifactLocation",
         {{"uri", encodeUri(Experiment.File)}, {"uriBaseId", "SRCROOT"}}},
        {"region", Region}}}};
  if (!Experiment.Function.empty())
    Location["logicalLocations"].push_back(
        {{"fullyQualifiedName", escapeUnprintable(Experiment.Function)},
         {"kind", Experiment.Kind == "attribute" ? "member" : "function"}});
  return Json::array({Location});
}

Json describeInvocation(const Results &Results,
                        const std::map<std::string, Listing> &Listings) {
  Json Notices = Json::array();
  if (!Results.isFinished())
    Notices.push_back(
        {{"level", "error"},
         {"message", makeMessage(describeCampaignSize(Results))}});
  for (const std::string &Message : listCampaignErrors(Results))
    Notices.push_back({{"level", "error"}, {"message", makeMessage(Message)}});
  for (const Experiment &Experiment : Results.Experiments)
    if (Experiment.FinalVerdict.Result == Outcome::Error)
      Notices.push_back(
          {{"level", "error"},
           {"message", makeMessage(fmt::format(
                           "Experiment {} could not be run: {}", Experiment.Id,
                           Experiment.FinalVerdict.Reason))},
           {"locations", describeLocation(Experiment, Listings)}});
  bool IsSuccessful = Notices.empty();
  for (const std::string &Note : listNotes(Results))
    Notices.push_back({{"level", "note"}, {"message", makeMessage(Note)}});
  return {{"executionSuccessful", IsSuccessful},
          {"toolExecutionNotifications", Notices}};
}

std::string formatResultMessage(const Results &Results,
                                const Experiment &Experiment,
                                const Concern &Kind) {
  std::string Text =
      fmt::format("{}: {}", Kind.Label, describeFault(Experiment));
  Text[0] = char(toupper(Text[0]));
  if (!Experiment.Workload.empty())
    Text += ", workload " + Experiment.Workload;
  if (!Experiment.FinalVerdict.Reason.empty())
    Text += "; " + Experiment.FinalVerdict.Reason;
  return fmt::format("{}. To run it again: fire replay {}{}", Text,
                     Experiment.Id, formatResultsArgument(Results.Directory));
}

std::string writeSarif(const Results &Results) {
  std::map<std::string, Listing> Listings = listSources(Results);
  std::string Root = "file://" + encodeUri(Results.Root);
  Json Run = {
      {"tool", describeTool()},
      {"invocations", Json::array({describeInvocation(Results, Listings)})},
      {"originalUriBaseIds",
       {{"SRCROOT", {{"uri", Root.ends_with('/') ? Root : Root + '/'}}}}},
      {"columnKind", "utf16CodeUnits"}};
  if (std::optional<Rate> Score = summarizeResults(Results).Score)
    Run["properties"] = {{"score", Score->Percent}};
  std::string Text =
      R"({"$schema":"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/)"
      R"(os/schemas/sarif-schema-2.1.0.json","version":"2.1.0","runs":[)"
      "\n" +
      dumpJson(Run);
  Text.pop_back();
  Text += ",\n\"results\":[";
  std::vector<const Concern *> ExperimentConcerns = findConcerns(Results);
  for (const Hotspot &Function : rankFunctions(Results, ExperimentConcerns))
    for (size_t I : Function) {
      const Experiment &Experiment = Results.Experiments[I];
      const Concern &Kind = *ExperimentConcerns[I];
      appendJsonElement(
          Text,
          {{"ruleId", Kind.Name},
           {"ruleIndex", &Kind - Concerns.data()},
           {"level", getLevel(Kind)},
           {"message",
            makeMessage(formatResultMessage(Results, Experiment, Kind))},
           {"locations", describeLocation(Experiment, Listings)},
           {"partialFingerprints", {{"experiment/v1", Experiment.Id}}},
           {"properties",
            {{"model", escapeUnprintable(Experiment.Model)},
             {"outcome", getOutcomeName(Experiment.FinalVerdict.Result)}}}});
    }
  return Text += "\n]}]}\n";
}

const Registration<ReportFormat> Sarif({"sarif", ".sarif", writeSarif, true});

} // namespace
} // namespace fire
