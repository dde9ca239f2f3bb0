// The CSV report: one row per experiment.
#include "support/Csv.h"
#include "report/Concerns.h"
#include "report/Format.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <fmt/core.h>

namespace fire {
namespace {

std::string writeCsv(const Results &Results) {
  std::string Text = "id,fault,kind,model,file,line,column,function,change,"
                     "workload,outcome,concern,test,reason,hits,injections,"
                     "injected,seconds,profiled_runs,recovery_seconds\n";
  std::vector<const Concern *> ExperimentConcerns = findConcerns(Results);
  for (size_t I = 0; I < ExperimentConcerns.size(); ++I) {
    const Experiment &Experiment = Results.Experiments[I];
    const Verdict &Verdict = Experiment.FinalVerdict;
    auto AppendFields = [&](const auto &...Values) {
      ((Text += formatCsvField(fmt::format("{}", Values)) + ','), ...);
    };
    AppendFields(Experiment.Id, Experiment.FaultId, Experiment.Kind,
                 Experiment.Model, Experiment.File, Experiment.Line,
                 Experiment.Column, Experiment.Function, Experiment.Change,
                 Experiment.Workload, getOutcomeName(Verdict.Result),
                 ExperimentConcerns[I] ? ExperimentConcerns[I]->Name : "",
                 Verdict.CaughtBy, Verdict.Reason, Verdict.Hits,
                 Verdict.Injections, trimWhitespace(Verdict.Injected),
                 fmt::format("{:.6f}", Verdict.Seconds), Verdict.ProfiledRuns,
                 Verdict.RecoverySeconds == NoRecovery
                     ? ""
                     : fmt::format("{:.3f}", Verdict.RecoverySeconds));
    Text.back() = '\n';
  }
  // Each of these rows has only an outcome and a reason.
  for (const std::string &Message : listCampaignErrors(Results))
    Text += ",,,,,,,,,,error,,," + formatCsvField(Message) + ",,,,,,\n";
  return Text;
}

const Registration<ReportFormat> Csv({"csv", ".csv", writeCsv});

} // namespace
} // namespace fire
