// fire list: the faults of a campaign, without running any.
#include "build/Snapshot.h"
#include "campaign/Campaign.h"
#include "golden/SandboxPool.h"
#include "report/Descriptions.h"
#include "results/Store.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <set>

namespace fire {
namespace {

CampaignOptions Options;
Selection Filter;
bool ShowSkipped = false;

void listSkipped(const SiteList &Sites) {
  for (const SkippedRegion &Skip : Sites.SkippedRegions)
    fmt::print("{}",
               escapeUnprintable(fmt::format(
                   "{}:{}: {}{}\n", Skip.File, Skip.Line,
                   Skip.ModelOrKind.empty() ? "" : Skip.ModelOrKind + ": ",
                   Skip.Reason)));
}

void listFaults(const Settings &Config, const SiteList &Sites) {
  std::vector<Fault> Faults = selectFaults(Config, Sites, Filter);
  std::vector<PlannedExperiment> Experiments =
      planExperiments(Faults, getSuiteNames(Config));
  applySelection(Experiments, Filter, Config.Options.Seed);
  std::set<const Fault *> SelectedFaults;
  for (const PlannedExperiment &PlannedRun : Experiments)
    SelectedFaults.insert(PlannedRun.TargetFault);
  for (const Fault *ListedFault : SelectedFaults) {
    const Site &FaultSite = ListedFault->getSite();
    Experiment Entry{.Kind = getKindName(FaultSite.Kind),
                     .Model = ListedFault->Model,
                     .File = FaultSite.File,
                     .Function = FaultSite.Function,
                     .Line = FaultSite.Line,
                     .Change = ListedFault->Description};
    fmt::print("{}  {}\n", ListedFault->Id,
               escapeUnprintable(formatHeadline(Entry)));
  }
  fflush(stdout);
  fmt::print(stderr, "{} faults; {} sites could not be instrumented\n",
             SelectedFaults.size(), Sites.SkippedRegions.size());
}

ExitCode runListCommand() {
  Filter.validateOptions();
  Settings Config = readSettings(Options);
  Store LockedStore = Store::openForWriting(Config.Build.ResultsDirectory);
  recoverSandboxes(Config.Build.ResultsDirectory);
  Filter.findChangedLines(Config.Build.Root);
  updateSnapshot(Config.Build);
  SiteList Sites = findSites(Config.Build);
  ShowSkipped ? listSkipped(Sites) : listFaults(Config, Sites);
  return ExitCode::Success;
}

std::vector<Option> getOptions() {
  std::vector<Option> OptionList = Options.getOptions();
  for (const Option &FilterOption : Filter.getOptions())
    OptionList.push_back(FilterOption);
  OptionList.push_back({"--skipped", &ShowSkipped,
                        "List instead what cannot be instrumented, and why"});
  return OptionList;
}

const Registration<Command>
    ListCommand({"list", "List the faults of a campaign, without running them",
                 "fire list --models relational --files 'src/parser*'",
                 getOptions(), runListCommand});

} // namespace
} // namespace fire
