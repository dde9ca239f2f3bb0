// The JUnit XML report, for CI servers: one suite per file and one case per
// experiment, which fails if the experiment needs action.
#include "page/Page.h"
#include "report/Concerns.h"
#include "report/Format.h"
#include "support/Registry.h"

#include <fmt/core.h>

namespace fire {
namespace {

using page::escapeHtml;

struct SuiteTotals {
  void addExperiment(const Experiment &Experiment, bool IsFailure) {
    ++Tests;
    Failures += IsFailure;
    Errors += Experiment.FinalVerdict.Result == Outcome::Error;
    Seconds += Experiment.FinalVerdict.Seconds;
  }
  std::string formatAttributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                       Tests, Failures, Errors, Seconds);
  }

  size_t Tests = 0, Failures = 0, Errors = 0;
  double Seconds = 0;
};

std::string formatCase(const Results &Results, const Experiment &Experiment,
                       const Concern *Failure) {
  std::string Text = fmt::format(
      R"(<testcase name="{} [{}]" classname="{}" file="{}" line="{}" )"
      R"(time="{:.3f}")",
      escapeHtml(formatHeadlineWithWorkload(Experiment)),
      escapeHtml(Experiment.Id),
      escapeHtml(Experiment.Function.empty() ? Experiment.File
                                             : Experiment.Function),
      escapeHtml(Experiment.File), Experiment.Line,
      Experiment.FinalVerdict.Seconds);
  if (!Failure && Experiment.FinalVerdict.Result != Outcome::Error)
    return Text + "/>\n";
  return Text +
         fmt::format(
             "><{0} type=\"{1}\" message=\"{2}\">{3}</{0}></testcase>\n",
             Failure ? "failure" : "error", Failure ? Failure->Name : "error",
             escapeHtml(describeOutcome(Experiment.FinalVerdict)),
             escapeHtml(fmt::format("{}{}{}", Failure ? Failure->Advice : "",
                                    Failure ? "\n\n" : "",
                                    describeExperiment(Experiment)) +
                        "\nfire replay " + Experiment.Id +
                        formatResultsArgument(Results.Directory)));
}

std::string writeJunit(const Results &Results) {
  std::vector<const Concern *> ExperimentConcerns = findConcerns(Results);
  SuiteTotals Overall;
  std::string Suites;
  for (std::span<const Experiment> FileExperiments : splitByFile(Results)) {
    SuiteTotals Suite;
    std::string Cases;
    for (const Experiment &Experiment : FileExperiments) {
      const Concern *Kind =
          ExperimentConcerns[&Experiment - Results.Experiments.data()];
      bool IsFailure = Kind && Kind->IsFailure;
      Suite.addExperiment(Experiment, IsFailure);
      Overall.addExperiment(Experiment, IsFailure);
      Cases += formatCase(Results, Experiment, IsFailure ? Kind : nullptr);
    }
    Suites += fmt::format("<testsuite name=\"{}\" {}>\n{}</testsuite>\n",
                          escapeHtml(FileExperiments[0].File),
                          Suite.formatAttributes(), Cases);
  }
  // Report errors, so that an incomplete campaign does not appear to pass.
  SuiteTotals CampaignTotals;
  std::string Cases;
  auto AddError = [&](const std::string &Name, const char *Type,
                      const std::string &Message) {
    for (SuiteTotals *Totals : {&CampaignTotals, &Overall})
      Totals->addExperiment({.FinalVerdict = {Outcome::Error}}, false);
    Cases += fmt::format(
        "<testcase name=\"{}\" classname=\"campaign\"><error type=\"{}\" "
        "message=\"{}\"/></testcase>\n",
        escapeHtml(Name), Type, escapeHtml(Message));
  };
  if (!Results.isFinished())
    AddError("the campaign finishes", "unfinished",
             describeCampaignSize(Results));
  for (const std::string &Message : listCampaignErrors(Results))
    AddError(Message, "incomplete", Message);
  if (!Cases.empty())
    Suites += fmt::format("<testsuite name=\"campaign\" {}>\n{}</testsuite>\n",
                          CampaignTotals.formatAttributes(), Cases);
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<testsuites name=\"FIRE\" {}>\n{}</testsuites>\n",
                     Overall.formatAttributes(), Suites);
}

const Registration<ReportFormat> Junit({"junit", ".xml", writeJunit, true});

} // namespace
} // namespace fire
