#include "report/Descriptions.h"

#include "support/Text.h"

#include <cmath>
#include <fmt/format.h>

namespace fire {

std::string describeFault(const Experiment &Experiment) {
  // For other faults, Change already includes the target and the model.
  return Experiment.isMutant() ? Experiment.Model + ": " + Experiment.Change
                               : Experiment.Change;
}

std::string formatHeadline(const Experiment &Experiment) {
  std::string Text = fmt::format("{}:{}: {}", Experiment.File, Experiment.Line,
                                 describeFault(Experiment));
  // A patch has no single enclosing function.
  return Experiment.isMutant() && !Experiment.Function.empty()
             ? Text + " in " + Experiment.Function
             : Text;
}

std::string formatHeadlineWithWorkload(const Experiment &Experiment) {
  return formatHeadline(Experiment) +
         (Experiment.Workload.empty() ? "" : ", workload ") +
         Experiment.Workload;
}

std::string describeOutcome(const Verdict &Verdict) {
  return getOutcomeName(Verdict.Result) +
         (Verdict.Reason.empty() ? "" : ": " + Verdict.Reason);
}

Colour getOutcomeColour(Outcome Result) {
  return isCaught(Result)           ? Colour::Cyan
         : Result == Outcome::Error ? Colour::Red
                                    : Colour::Yellow;
}

std::string describeRecovery(const Verdict &Verdict) {
  return Verdict.RecoverySeconds == NoRecovery ? ""
         : std::isinf(Verdict.RecoverySeconds)
             ? "did not recover"
             : fmt::format("recovered in {:.2f} s", Verdict.RecoverySeconds);
}

static std::string indentLines(std::string_view Text) {
  std::string Lines;
  while (!Text.empty()) {
    std::string_view Line = Text.substr(0, Text.find('\n'));
    Lines += fmt::format("  {}\n", escapeUnprintable(Line));
    Text.remove_prefix(std::min(Line.size() + 1, Text.size()));
  }
  return Lines;
}

std::string describeExperiment(const Experiment &Experiment, FILE *Stream) {
  const Verdict &Verdict = Experiment.FinalVerdict;
  std::string Text;
  auto AppendField = [&](const char *Name, const std::string &Value) {
    if (!Value.empty())
      Text += fmt::format("{:<12}{}\n", Name, escapeUnprintable(Value));
  };
  AppendField("Experiment", Experiment.Id);
  AppendField("Fault", formatHeadline(Experiment));
  AppendField("Workload", Experiment.Workload);
  Text += fmt::format("{:<12}{}\n", "Outcome",
                      colourText(Stream, getOutcomeColour(Verdict.Result),
                                 escapeUnprintable(describeOutcome(Verdict))));
  AppendField("Recovery", describeRecovery(Verdict));
  AppendField("Caught by", Verdict.CaughtBy);
  if (Verdict.Hits)
    AppendField("Sensor", fmt::format("{} hits, {} injections", Verdict.Hits,
                                      Verdict.Injections));
  Text += indentLines(Verdict.Injected);
  if (Verdict.ProfiledRuns)
    AppendField("Profiled", fmt::format("{} runs", Verdict.ProfiledRuns));
  if (!Verdict.Output.empty())
    Text += "Output\n" + indentLines(Verdict.Output);
  return Text;
}

std::string describeCampaignSize(const Results &Results) {
  size_t FinishedCount = Results.Experiments.size();
  std::string Text = Results.isFinished()
                         ? fmt::format("{} experiment{}", FinishedCount,
                                       FinishedCount == 1 ? "" : "s")
                         : fmt::format("Unfinished: {} of {} experiments",
                                       FinishedCount, Results.PlannedCount);
  if (!Results.Shard.empty())
    Text += ", shard " + escapeUnprintable(Results.Shard);
  if (Results.Population)
    Text += fmt::format(", sampled from {} (95% intervals in brackets)",
                        Results.Population);
  return Text;
}

std::string formatRate(const Results &Results, const Rate &Estimate) {
  std::string Text = fmt::format("{:.1f}%", Estimate.Percent);
  if (Results.Population)
    Text += fmt::format(" [{:.1f}, {:.1f}]", Estimate.Low, Estimate.High);
  return Text;
}

std::vector<std::string> listNotes(const Results &Results) {
  std::vector<std::string> Notes = Results.Notes;
  if (Results.SkippedSites)
    Notes.insert(
        Notes.begin(),
        fmt::format(
            "{} sites could not be instrumented; see `fire list --skipped`",
            Results.SkippedSites));
  std::vector<std::string> Counts;
  Counts.reserve(Results.Filters.size());
  for (const auto &[Filter, Count, Unit] : Results.Filters)
    Counts.push_back(fmt::format("{} {}{} ({})", Count, Unit,
                                 Count == 1 ? "" : "s", Filter));
  if (!Counts.empty())
    Notes.push_back(fmt::format("left out: {}", fmt::join(Counts, ", ")));
  return Notes;
}

std::vector<std::string> listCampaignErrors(const Results &Results) {
  std::vector<std::string> Errors;
  if (!Results.Failure.empty())
    Errors.push_back(
        "the latest run did not finish, so these results may be outdated: " +
        Results.Failure);
  for (const auto &[File, Reason] : Results.UnanalyzedFiles)
    Errors.push_back(fmt::format("not analysed: {} {}", File, Reason));
  return Errors;
}

std::string formatResultsArgument(const std::string &Directory) {
  return Directory == ".fire" ? ""
                              : " --results " + quoteShellArgument(Directory);
}

} // namespace fire
