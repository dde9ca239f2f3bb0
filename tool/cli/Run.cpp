// fire run: runs a campaign.
#include "campaign/Slurm.h"
#include "cli/Gate.h"
#include "report/Text.h"
#include "support/Registry.h"

#include <csignal>
#include <unistd.h>

namespace fire {
namespace {

CampaignOptions Options;
RunRequest Request;
SlurmRequest Cluster;
ScoreGate Gate;

/// There is no unsaved state, and the supervisors clean up when `fire` exits.
void handleInterrupt(int Signal) {
  constexpr std::string_view Text =
      "\nfire: interrupted; `fire report` shows what finished, and `fire run` "
      "resumes the campaign\n";
  std::ignore = write(STDERR_FILENO, Text.data(), Text.size());
  signal(Signal, SIG_DFL);
  raise(Signal);
}

Results runRequestedCampaign() try {
  Request.Filter.validateOptions();
  Gate.validateMinScore();
  Settings Config = readSettings(Options);
  signal(SIGINT, handleInterrupt);
  // Make exceeding RLIMIT_FSIZE a write error, like a full disk.
  signal(SIGXFSZ, [](int) {});
  Request.Filter.findChangedLines(Config.Build.Root);
  return Cluster.TaskCount ? runOnSlurm(Config, Request, Cluster)
                           : runCampaign(Config, Request);
} catch (const std::exception &Exception) {
  recordFailure(Options.ResultsDirectory, Exception.what());
  throw;
}

ExitCode runCampaignCommand() {
  Results CampaignResult = runRequestedCampaign();
  printSummary(CampaignResult);
  if (!CampaignResult.Experiments.empty())
    suggestHtmlReport(Options.ResultsDirectory);
  return Gate.checkResults(CampaignResult);
}

std::vector<Option> getOptions() {
  std::vector<Option> OptionList = Options.getOptions();
  for (const Option &FilterOption : Request.Filter.getOptions())
    OptionList.push_back(FilterOption);
  OptionList.insert(
      OptionList.end(),
      {{"--margin", &Request.Filter.MarginText,
        "Sample until the score's 95% interval is within this, such as 2%"},
       {"--slurm", &Cluster.TaskCount,
        "Run as this many tasks of a Slurm job array"},
       {"--slurm-arg", &Cluster.Arguments,
        "An argument for sbatch; may be repeated"},
       Gate.getOption(),
       {"--fresh", &Request.IsFresh,
        "Run every experiment again; keep the build"},
       {"--no-shortcuts", &Request.DisableShortcuts,
        "Run each experiment in new processes against all tests"}});
  return OptionList;
}

const Registration<Command> RunCommand(
    {"run",
     "Run a campaign: inject each fault, and report which tests detect it",
     "fire run --models relational,arithmetic --fail-under 80", getOptions(),
     runCampaignCommand});

} // namespace
} // namespace fire
