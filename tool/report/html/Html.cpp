// The single-page HTML report. This file packs the results, and the scripts in
// this directory render them. Only the index is unpacked on page load; sources,
// batches of details and charts are unpacked on demand.
#include "faults/Catalogue.h"
#include "page/Page.h"
#include "report/Concerns.h"
#include "report/Format.h"
#include "report/JsonText.h"
#include "report/Listing.h"
#include "report/Profiles.h"
#include "report/html/Plots.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <fmt/core.h>

#include <unordered_map>

// Defined in Assets.c.
extern "C" const char FireReportStyle[], FireReportScript[];

namespace fire {
namespace {

constexpr size_t BatchSize = 200;

Json describeSummary(const Results &Results) {
  Summary Totals = summarizeResults(Results);
  auto FormatRate = [&](const std::optional<Rate> &Estimate) {
    return Estimate ? Json(formatRate(Results, *Estimate)) : Json();
  };
  return {{"extent", describeCampaignSize(Results)},
          {"score", FormatRate(Totals.Score)},
          {"reachedScore", FormatRate(Totals.ReachedScore)},
          {"caught", Totals.Caught},
          {"judged", Totals.Scored},
          {"reached", Totals.Reached}};
}

Json describeVocabulary() {
  Json Vocabulary;
  for (size_t I = 0; I < OutcomeNames.size(); ++I)
    Vocabulary["outcomes"].push_back(
        {{"name", OutcomeNames[I]}, {"caught", isCaught(Outcome(I))}});
  for (const Concern &Kind : Concerns)
    Vocabulary["concerns"].push_back({{"name", Kind.Name},
                                      {"label", Kind.Label},
                                      {"title", Kind.Title},
                                      {"advice", Kind.Advice}});
  for (const MutantInfo &Operator : getMutants())
    Vocabulary["models"].push_back({Operator.Name, Operator.Help});
  for (const FireModel *Model : getFaultModels())
    Vocabulary["models"].push_back({Model->Name, Model->Help});
  return Vocabulary;
}

Json describeProfiles(const Results &Results) {
  ProfileTable Table = tabulateProfiles(Results);
  std::unordered_map<const Verdict *, size_t> IndexByVerdict;
  if (!Table.Rows.empty())
    for (size_t I = 0; I < Results.Experiments.size(); ++I)
      IndexByVerdict[&Results.Experiments[I].FinalVerdict] = I;
  Json Object = {{"workloads", Json::array()}, {"rows", Json::array()}};
  for (const std::string &Name : Table.Workloads)
    Object["workloads"].push_back(escapeUnprintable(Name));
  for (const ProfileTable::Row &Row : Table.Rows) {
    Json Cells;
    for (const Verdict *Cell : Row.Cells)
      Cells.push_back(
          {{"text", describeCell(Cell)},
           {"index", IndexByVerdict.contains(Cell) ? Json(IndexByVerdict[Cell])
                                                   : Json()}});
    Object["rows"].push_back(
        {{"control", Row.Fault ? Json() : Json(escapeUnprintable(Row.Name))},
         {"cells", Cells}});
  }
  return Object;
}

/// Serialises the experiment fields that the lists, search and filters need.
std::string formatIndex(const Results &Results) {
  std::vector<const Concern *> ExperimentConcerns = findConcerns(Results);
  Json Sources = Json::array();
  for (const auto &[File, Bytes] : Results.Sources)
    Sources.push_back(escapeUnprintable(File));
  std::string Text = dumpJson(
      {{"summary", describeSummary(Results)},
       {"words", describeVocabulary()},
       {"results", escapeUnprintable(formatResultsArgument(Results.Directory))},
       {"batch", BatchSize},
       {"sources", Sources},
       {"profiles", describeProfiles(Results)},
       {"ranking", rankFunctions(Results, ExperimentConcerns)}});
  Text.pop_back();
  Text += ",\"experiments\":[";
  for (size_t I = 0; I < ExperimentConcerns.size(); ++I) {
    const Experiment &Experiment = Results.Experiments[I];
    const Verdict &Verdict = Experiment.FinalVerdict;
    // In the order that parts.js reads them.
    appendJsonElement(
        Text,
        {Experiment.Id,
         Experiment.FaultId == Experiment.Id ? "" : Experiment.FaultId,
         escapeUnprintable(Experiment.Workload), Experiment.Kind,
         escapeUnprintable(Experiment.Model),
         escapeUnprintable(Experiment.File), Experiment.Line,
         escapeUnprintable(Experiment.Function),
         escapeUnprintable(Experiment.Change),
         escapeUnprintable(Experiment.Before), Verdict.Result,
         ExperimentConcerns[I] ? ExperimentConcerns[I] - Concerns.data() : -1,
         escapeUnprintable(Verdict.CaughtBy), escapeUnprintable(Verdict.Reason),
         describeRecovery(Verdict), !Verdict.TimeSeries.FaultyLoad.empty()});
  }
  return Text += "]}";
}

Json describeDetails(const Experiment &Experiment, const Listing *Source) {
  const Verdict &Verdict = Experiment.FinalVerdict;
  Json Object = {{"hits", Verdict.Hits},
                 {"injections", Verdict.Injections},
                 {"injected", escapeUnprintable(Verdict.Injected)},
                 {"output", escapeUnprintable(Verdict.Output)},
                 {"runs", Verdict.ProfiledRuns},
                 {"patch", formatListingText(Experiment.Patch)},
                 {"plotted", !Verdict.TimeSeries.isEmpty()},
                 {"edits", Json::array()}};
  if (!Source)
    return Object;
  auto MakeSpan = [&](size_t Begin, size_t End) {
    Listing::Position StartPosition = Source->getTextPosition(Begin),
                      EndPosition = Source->getTextPosition(End);
    return Json{StartPosition.Line, StartPosition.Column, EndPosition.Line,
                EndPosition.Column};
  };
  auto [Begin, End] = Source->getRange(Experiment);
  Object["site"] = MakeSpan(Begin, End);
  for (const Edit &Change : Source->getEdits(Experiment))
    Object["edits"].emplace_back(MakeSpan(Change.Begin, Change.End)) +=
        formatListingText(Change.Text);
  return Object;
}

void addDetails(page::Page &Document, const Results &Results) {
  std::map<std::string, Listing> Listings = listSources(Results);
  for (size_t SourceIndex = 0; const auto &[File, Source] : Listings)
    Document.addCompressedData(fmt::format("source-{}", SourceIndex++),
                               dumpJson(Source.getText()));
  size_t Count = Results.Experiments.size();
  for (size_t First = 0; First < Count; First += BatchSize) {
    std::string Batch = "[";
    for (size_t I = First; I < std::min(First + BatchSize, Count); ++I) {
      const Experiment &Experiment = Results.Experiments[I];
      auto Source = Listings.find(Experiment.File);
      appendJsonElement(Batch,
                        describeDetails(Experiment, Source == Listings.end()
                                                        ? nullptr
                                                        : &Source->second));
      if (!Experiment.FinalVerdict.TimeSeries.isEmpty())
        Document.addCompressedData(fmt::format("plots-{}", I),
                                   plotTimeline(Experiment.FinalVerdict));
    }
    Document.addCompressedData(fmt::format("details-{}", First / BatchSize),
                               Batch + ']');
  }
}

std::string writeHtml(const Results &Results) {
  page::Page Document("FIRE report: " +
                      fs::path(Results.Root).filename().string());
  Document.addStyle(FireReportStyle);
  if (!Results.isFinished())
    Document.addWarning("the campaign is unfinished, and its score may still "
                        "change. `fire run` resumes it.");
  for (const std::string &Message : listCampaignErrors(Results))
    Document.addWarning(Message);
  if (uint64_t Errors = summarizeResults(Results).getCount(Outcome::Error))
    Document.addWarning(
        fmt::format("{} of the experiments could not be run, and "
                    "are excluded from the score.",
                    Errors));
  for (const std::string &Warning : getControlWarnings(Results))
    Document.addWarning(Warning);
  Document.addMarkup(
      R"(<noscript><p class="warning">this page needs JavaScript.)"
      R"(</p></noscript><div id="report" aria-busy="true"></div>)");
  for (const std::string &Note : listNotes(Results))
    Document.addParagraph("Note: " + Note);
  Document.addCompressedData("index", formatIndex(Results));
  addDetails(Document, Results);
  Document.addScript(FireReportScript);
  return Document.renderHtml();
}

const Registration<ReportFormat> Html({"html", ".html", writeHtml, true});

} // namespace
} // namespace fire
