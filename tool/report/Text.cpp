// The text report: the outcome counts, then the experiments that need action.
#include "report/Text.h"

#include "report/Concerns.h"
#include "report/Format.h"
#include "report/Profiles.h"
#include "support/Registry.h"
#include "support/Terminal.h"
#include "support/Text.h"

#include <fmt/core.h>

namespace fire {
namespace {

/// \p Stream is null for a file.
std::string formatOutcomes(const Results &Results, FILE *Stream) {
  Summary Totals = summarizeResults(Results);
  size_t FinishedCount = Results.Experiments.size();
  std::string Text = describeCampaignSize(Results) + '\n';
  for (size_t I = 0; I < OutcomeNames.size(); ++I)
    if (Totals.Counts[I])
      Text += fmt::format(
          "  {}{:>7}  {:>6}\n",
          colourText(Stream, getOutcomeColour(Outcome(I)),
                     fmt::format("{:<13}", OutcomeNames[I])),
          Totals.Counts[I],
          formatRate(Results, estimateRate(Totals.Counts[I], FinishedCount,
                                           Totals.SampledFraction)));
  if (Totals.Score)
    Text += fmt::format(
        "Score: {} ({} of {} caught)",
        colourText(Stream, Colour::Bold, formatRate(Results, *Totals.Score)),
        Totals.Caught, Totals.Scored);
  if (Totals.ReachedScore)
    Text +=
        fmt::format("; {} of the {} reached",
                    formatRate(Results, *Totals.ReachedScore), Totals.Reached);
  return Totals.Score ? Text + '\n' : Text;
}

bool hasRecoveryTime(const Experiment &Experiment) {
  return Experiment.FinalVerdict.RecoverySeconds != NoRecovery;
}

std::string formatSection(const Results &Results, FILE *Stream,
                          const char *Title,
                          const std::function<bool(size_t)> &IsIncluded) {
  std::string Text;
  for (size_t I = 0; I < Results.Experiments.size(); ++I) {
    if (!IsIncluded(I))
      continue;
    const Experiment &Experiment = Results.Experiments[I];
    const Verdict &Verdict = Experiment.FinalVerdict;
    Text += fmt::format("  {}  [{}]\n", formatHeadlineWithWorkload(Experiment),
                        Experiment.Id);
    if (hasRecoveryTime(Experiment))
      Text += fmt::format("    {}; {}\n", describeOutcome(Verdict),
                          describeRecovery(Verdict));
    else if (Verdict.Result != Outcome::Masked && !Verdict.Reason.empty())
      Text += "    " + Verdict.Reason + '\n';
  }
  return Text.empty() ? Text
                      : fmt::format("\n{}\n{}",
                                    colourText(Stream, Colour::Bold,
                                               std::string(Title) + ':'),
                                    escapeUnprintable(Text));
}

std::string formatSummary(const Results &Results, FILE *Stream) {
  std::string Text = formatOutcomes(Results, Stream);
  for (const std::string &Message : listCampaignErrors(Results))
    Text +=
        fmt::format("{} {}\n", colourText(Stream, Colour::Bold, "Incomplete:"),
                    escapeUnprintable(Message));
  std::vector<const Concern *> ExperimentConcerns = findConcerns(Results);
  // Unreached sites, whose weight is 0, are too numerous to list.
  for (const Concern &Kind : Concerns)
    if (Kind.Weight)
      Text += formatSection(Results, Stream, Kind.Title, [&](size_t I) {
        return ExperimentConcerns[I] == &Kind;
      });
  Text += formatSection(Results, Stream, "What clients saw", [&](size_t I) {
    return hasRecoveryTime(Results.Experiments[I]);
  });
  Text += escapeUnprintable(formatProfiles(Results));
  Text += formatSection(Results, Stream, "Errors", [&](size_t I) {
    return Results.Experiments[I].FinalVerdict.Result == Outcome::Error;
  });
  std::vector<std::string> Notes = listNotes(Results);
  if (!Notes.empty())
    Text += '\n';
  for (const std::string &Note : Notes)
    Text += "Note: " + escapeUnprintable(Note) + '\n';
  return Text;
}

const Registration<ReportFormat> Text({"text", ".txt",
                                       [](const Results &Results) {
                                         return formatSummary(Results, nullptr);
                                       }});

} // namespace

void printSummary(const Results &Results) {
  fmt::print("{}", formatSummary(Results, stdout));
}

void suggestHtmlReport(const std::string &Directory) {
  fflush(stdout);
  fmt::print(stderr,
             "fire: for an HTML report with the source and every experiment, "
             "run `fire "
             "report --format html -o report.html{}`\n",
             escapeUnprintable(formatResultsArgument(Directory)));
}

} // namespace fire
