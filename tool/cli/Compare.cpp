// fire compare: runs two versions alternately until it reaches a verdict.
#include "cli/Profiling.h"

#include "campaign/RevisionComparison.h"
#include "cli/OptionValues.h"
#include "support/Registry.h"
#include "support/Terminal.h"
#include "support/Text.h"

#include <random>

namespace fire {
namespace {

using namespace detect;

struct {
  std::string OldCommand, NewCommand, Resolution = "5%", MaxTime = "30min";
  uint64_t MaxRuns = ComparisonOptions().MaxPairs;
  std::optional<uint64_t> Seed;
  std::string BaseRevision;
  CampaignOptions Project;
  bool NoCounts = false;
  RecordingOptions Recorder{.Interval = ""};
  VerdictOptions Verdicts;
} Options;

Version createVersion(std::string_view Flag, const std::string &CommandLine) {
  if (trimWhitespace(CommandLine).empty())
    throwError("{} is missing or empty; specify a command for both --old and "
               "--new, or use --since",
               Flag);
  return {[CommandLine] {
    return Options.Recorder.recordCommand({"/bin/sh", "-c", CommandLine})
        .Samples;
  }};
}

ExitCode compareProject(const ComparisonOptions &Criteria) {
  if (!(Options.OldCommand + Options.NewCommand).empty() ||
      Options.Recorder.ShowOutput || Options.Recorder.IgnoreFailure)
    throwError("--since runs a fault file's workloads, so it cannot be "
               "combined with --old, --new, --show-output or --ignore-failure");
  Settings Config = readSettings(Options.Project);
  Config.Profiling = {.Window = parseOptionValue("--duration",
                                                 Options.Recorder.Duration,
                                                 parseDuration),
                      .WarmUpRuns = Options.Recorder.WarmUpRuns};
  if (!Options.Recorder.Interval.empty())
    Config.Profiling.Interval = parseInterval(Options.Recorder.Interval);
  std::vector<WorkloadComparison> Workloads = compareWithRevision(
      Config, Options.BaseRevision, Criteria, !Options.NoCounts);
  std::vector<WorkloadVerdict> Reports;
  Reports.reserve(Workloads.size());
  for (const WorkloadComparison &ComparedWorkload : Workloads)
    Reports.push_back({.Workload = ComparedWorkload.Workload,
                       .Result = ComparedWorkload.Result,
                       .Baseline = ComparedWorkload.OldProfiles,
                       .Test = ComparedWorkload.NewProfiles,
                       .CountChanges = ComparedWorkload.CountChanges});
  return Options.Verdicts.reportVerdicts(Reports);
}

ExitCode runCompareCommand() {
  ComparisonOptions Criteria{
      Options.Verdicts.getFalseAlarmRate(),
      parseFraction("--resolution", Options.Resolution), Options.MaxRuns,
      parseOptionValue("--max-time", Options.MaxTime, parseDuration),
      Options.Seed.value_or(std::random_device()())};
  if (!Criteria.MaxPairs || Criteria.Timeout < std::chrono::milliseconds(1))
    throwError("--max-runs must be at least 1 and --max-time at least 1ms, but "
               "they are {} and '{}'",
               Criteria.MaxPairs, Options.MaxTime);
  if (!Options.BaseRevision.empty())
    return compareProject(Criteria);
  if (Options.Project.serializeOptions() !=
      CampaignOptions().serializeOptions())
    throwError("a fault file, and options such as --root and --build, apply "
               "only with --since");
  if (Options.Recorder.Interval.empty())
    Options.Recorder.Interval = RecordingOptions().Interval;
  Version OldVersion = createVersion("--old", Options.OldCommand),
          NewVersion = createVersion("--new", Options.NewCommand);
  for (unsigned I = 0; I < Options.Recorder.WarmUpRuns; ++I) {
    OldVersion.Execute();
    NewVersion.Execute();
  }
  NewVersion.Execute = [&NewVersion, RunOnce = NewVersion.Execute] {
    showProgress(fmt::format("pair {}", NewVersion.Profiles.size() + 1));
    return RunOnce();
  };
  Verdict Result = compareVersions(OldVersion, NewVersion, Criteria);
  showProgress("");
  if (!Result.IsAnomaly)
    fmt::print(stderr,
               "no verdict within --max-runs {} and --max-time {} at "
               "--resolution {}; increase one of them\n",
               Options.MaxRuns, Options.MaxTime, Options.Resolution);
  return Options.Verdicts.reportVerdicts(
      {{Options.NewCommand, Result, OldVersion.Profiles, NewVersion.Profiles}});
}

std::vector<Option> getOptions() {
  std::vector<Option> OptionList{
      {"--old", &Options.OldCommand, "The shell command of the old version"},
      {"--new", &Options.NewCommand, "The shell command of the new version"},
      {"--since", &Options.BaseRevision,
       "Instead, build the working tree and this Git revision, and run the "
       "project's workloads"},
      {"--no-counts", &Options.NoCounts,
       "With --since, do not count calls, allocations and locks"},
      {"--resolution", &Options.Resolution,
       "The change in CPU time that a clean verdict rules out"},
      {"--max-runs", &Options.MaxRuns,
       "The maximum number of runs of each version"},
      {"--max-time", &Options.MaxTime,
       "The maximum duration of the comparison"},
      {"--seed", &Options.Seed, "The random seed for the order of the runs"}};
  for (const Option &ProjectOption : Options.Project.getOptions())
    for (const char *Name : {"FILE", "--root", "--results", "--build",
                             "--cmake-arg", "-j,--jobs", "--sandbox"})
      if (ProjectOption.Names == Name)
        OptionList.push_back(ProjectOption);
  return Options.Recorder.appendOptionsTo(
      Options.Verdicts.appendOptionsTo(OptionList));
}

const Registration<Command> CompareCommand(
    {"compare",
     "Run two versions alternately, and test whether their resource usage "
     "differs",
     "fire compare --old 'old/sorter merge' --new 'new/sorter merge'\n"
     "fire compare --since main",
     getOptions(), runCompareCommand});

} // namespace
} // namespace fire
