// fire load: runs a trace or a scenario against one or more servers.
#include "load/driver/Load.h"

#include "cli/OptionValues.h"
#include "cli/OutputPath.h"
#include "cli/SlurmLoad.h"
#include "cli/StopHandler.h"
#include "cli/TrafficOptions.h"
#include "cli/Warnings.h"
#include "load/report/Report.h"
#include "load/results/Json.h"
#include "monitor/Sampler.h"
#include "support/Registry.h"
#include "support/Terminal.h"
#include "support/Text.h"

#include <ctime>
#include <thread>

namespace fire {
namespace {

using namespace load;

struct {
  std::vector<std::string> Files, Urls, Outputs, MonitoredPids;
  std::string Speed = "1", Timeout = "10s", Interval, ShardText, StartAt,
              PauseText = "0s", SettlingBand = "5%", MaxErrors;
  DriverOptions Driver;
  TlsOptions Tls;
  SlurmRequest Cluster;
  std::string SlurmResults = ".fire", SlurmDirectory;
  unsigned ReplicationCount = 1;
  bool DryRun = false, ShouldMerge = false, Json = false;
} Options;

Nanos getWallClockTime() {
  return std::chrono::system_clock::now().time_since_epoch().count();
}

Nanos parseStartTime(const std::string &Text) {
  tm CalendarTime{};
  const char *End = strptime(Text.c_str(), "%FT%T%z", &CalendarTime);
  long Offset = CalendarTime.tm_gmtoff;
  double Seconds = End && !*End
                       ? timegm(&CalendarTime) - Offset
                       : parsePositiveNumber<double>(
                             "--start-at", Text,
                             "a timestamp: expected Unix time in seconds, "
                             "or ISO 8601 such as 2030-01-31T12:00:00Z");
  if (Seconds > getWallClockTime() / 1e9 + 30 * 86400)
    throwError("--start-at is more than 30 days in the future: '{}'", Text);
  return std::llround(Seconds * 1e9);
}

void sleepUntil(Nanos Time) {
  for (Nanos RemainingTime = 0;
       (RemainingTime = Time - getWallClockTime()) > 0 &&
       !*Options.Driver.StopRequested;)
    std::this_thread::sleep_for(
        std::chrono::nanoseconds(std::min(RemainingTime, 50 * Millisecond)));
}

void parseDriverOptions() {
  parseSpeedAndTimeout(Options.Speed, Options.Timeout, Options.Driver);
  Options.Driver.SliceWidth =
      Options.Interval.empty()
          ? 0
          : parseOptionValue("--interval", Options.Interval, parseDuration)
                .count();
  if (!Options.Interval.empty() && Options.Driver.SliceWidth < Millisecond)
    throwError("--interval must be at least 1ms, but is '{}'",
               Options.Interval);
  Shard LocalShard = parseShard(Options.ShardText);
  Options.Driver.ShardNumber = LocalShard.Number;
  Options.Driver.ShardCount = LocalShard.Count;
  if (!Options.ReplicationCount)
    throwError("--replications must be at least 1, but is 0");
}

std::vector<std::pair<Target, pid_t>> parseTargets() {
  if (Options.Urls.empty())
    throwError("--target is required, except with --dry-run; there is no "
               "default target");
  if (!Options.MonitoredPids.empty() &&
      Options.MonitoredPids.size() != Options.Urls.size())
    throwError("expected one --monitor for each --target, but got {} for {}",
               Options.MonitoredPids.size(), Options.Urls.size());
  std::vector<std::pair<Target, pid_t>> Targets;
  for (size_t I = 0; I < Options.Urls.size(); ++I) {
    Target Server = Options.Tls.parseTarget(Options.Urls[I]);
    for (const auto &[PreviousTarget, Pid] : Targets)
      if (PreviousTarget.Name == Server.Name ||
          PreviousTarget.WireProtocol != Server.WireProtocol)
        throwError("--target: '{}' and '{}' must have the same protocol and "
                   "distinct names; name them with NAME=URL",
                   PreviousTarget.Name, Server.Name);
    pid_t Pid = Options.MonitoredPids.empty()
                    ? 0
                    : parsePositiveNumber<pid_t>(
                          "--monitor", Options.MonitoredPids[I],
                          "a process id: expected a positive integer");
    if (Pid)
      monitor::Sampler(Pid, monitor::Sampler::RootKind::Measured).takeSample();
    Targets.emplace_back(Server, Pid);
  }
  return Targets;
}

/// Interleaves the targets, so that drift in the machine's performance affects
/// all equally. \p SynchronizedStart is the start time of all shards, or 0.
void runReplications(const TrafficSource &Source, Results &LoadOutput,
                     Nanos SynchronizedStart) {
  auto Targets = parseTargets();
  Nanos Pause = parseOptionValue("--rest", Options.PauseText, parseDuration)
                    .count(),
        Start = SynchronizedStart;
  Options.Driver.StopRequested = &installStopHandler();
  if (isTerminal(stderr))
    Options.Driver.OnProgress = [](Nanos Time, uint64_t SentCount) {
      showProgress(fmt::format("{:.1f} s, {} sent", Time / 1e9, SentCount));
    };
  Options.Driver.OnStart = [&] {
    if (SynchronizedStart && LoadOutput.Runs.empty() &&
        getWallClockTime() > Start + 100 * Millisecond)
      throwError("cannot start the load: {} passed {:.1f} s ago",
                 Options.Cluster.TaskCount
                     ? "the tasks' synchronized start time"
                     : "the time of --start-at",
                 (getWallClockTime() - Start) / 1e9);
    sleepUntil(Start);
  };
  for (unsigned Iteration = 0; Iteration < Options.ReplicationCount;
       ++Iteration, ++Options.Driver.Replication)
    for (const auto &[Server, Pid] : Targets) {
      LoadOutput.addRun(Source.runLoad(Server, Options.Driver, Pid));
      showProgress("");
      if (!LoadOutput.Runs.back().FailureReason.empty())
        return;
      // Shards stay synchronized by allowing time for the slowest reply.
      Start =
          Pause + (!SynchronizedStart ? getWallClockTime()
                                      : Start + LoadOutput.LoadPlan.Duration +
                                            2 * Options.Driver.Timeout);
    }
}

Results collectResults() {
  if (Options.ShouldMerge) {
    if (!Options.Urls.empty() || Options.DryRun)
      throwError("--merge cannot be combined with --target or --dry-run");
    return mergeResults(Options.Files);
  }
  if (Options.Files.size() != 1)
    throwError("expected one trace or scenario, but got {} files; only --merge "
               "accepts several",
               Options.Files.size());
  parseDriverOptions();
  TrafficSource Source(Options.Files[0]);
  printWarnings(Source.Warnings);
  Results LoadOutput{Source.computePlan(Options.Driver)};
  if (Options.DryRun)
    return LoadOutput;
  if (Options.Cluster.TaskCount) {
    if (!(Options.ShardText + Options.StartAt).empty() ||
        !Options.MonitoredPids.empty())
      throwError(
          "--slurm cannot be combined with --shard, --start-at or --monitor");
    parseTargets();
    return runLoadOnSlurm(Options.Cluster, Options.SlurmResults);
  }
  runReplications(Source, LoadOutput,
                  Options.StartAt.empty() ? 0
                                          : parseStartTime(Options.StartAt));
  return LoadOutput;
}

void runShard(unsigned TaskNumber) {
  Options.ShardText =
      fmt::format("{}/{}", TaskNumber, Options.Cluster.TaskCount);
  parseDriverOptions();
  TrafficSource Source(Options.Files[0]);
  Results LoadOutput{Source.computePlan(Options.Driver)};
  runReplications(Source, LoadOutput,
                  synchronizeStart(Options.SlurmDirectory, TaskNumber,
                                   Options.Cluster.TaskCount));
  writeFile(getShardPath(Options.SlurmDirectory, TaskNumber),
            toJson(LoadOutput, summarizeResults(LoadOutput)));
}

ExitCode runLoadCommand() {
  if (!Options.SlurmDirectory.empty())
    return runAsSlurmTask(Options.SlurmDirectory, runShard);
  for (const std::string &Output : Options.Outputs) {
    validateOutputPath(Output, Options.Files);
    if (!Output.ends_with(".html") && !Output.ends_with(".json") &&
        !Output.ends_with(".csv") && !Output.ends_with(".txt"))
      throwError(
          "--out {}: the file name must end in .html, .json, .csv or .txt",
          Output);
  }
  double MaxErrorFraction =
             Options.MaxErrors.empty()
                 ? 1
                 : parseOptionValue("--max-errors", Options.MaxErrors,
                                    parsePercent),
         SettlingFraction = parseOptionValue(
             "--settle-within", Options.SettlingBand, parsePercent);
  Results LoadOutput = collectResults();
  std::vector<Summary> Summaries =
      summarizeResults(LoadOutput, SettlingFraction);
  fmt::print("{}", Options.Json ? toJson(LoadOutput, Summaries)
                                : toText(LoadOutput.LoadPlan, Summaries));
  std::fflush(stdout);
  for (const std::string &Output : Options.Outputs)
    writeFile(Output,
              Output.ends_with(".html") ? toHtml(LoadOutput.LoadPlan, Summaries)
              : Output.ends_with(".json") ? toJson(LoadOutput, Summaries)
              : Output.ends_with(".csv")
                  ? toCsv(LoadOutput.LoadPlan, Summaries)
                  : toText(LoadOutput.LoadPlan, Summaries));
  bool HasFailed = false;
  for (const Summary &TargetSummary : Summaries) {
    printWarnings(TargetSummary.Warnings);
    RequestStatistics Total = TargetSummary.Aggregate.computeTotal();
    bool ExceedsMaxErrors = Total.ErrorCount + Total.AbandonedCount >
                            MaxErrorFraction * Total.SentCount;
    if (ExceedsMaxErrors)
      printWarnings({fmt::format("more than {} of the requests to {} failed "
                                 "({} of {}), which exceeds --max-errors",
                                 Options.MaxErrors, TargetSummary.Target,
                                 Total.ErrorCount + Total.AbandonedCount,
                                 Total.SentCount)});
    HasFailed |=
        ExceedsMaxErrors || !TargetSummary.Aggregate.FailureReason.empty() ||
        (TargetSummary.Aggregate.LostCount && Options.MaxErrors.empty());
  }
  return HasFailed ? ExitCode::GateFailed : ExitCode::Success;
}

const Registration<Command> LoadCommand(
    {"load", "Replay a trace or run a load scenario against a server",
     "fire load redis.log --target redis://localhost:6379 --speed 2 -o "
     "load.html",
     Options.Tls.appendOptionsTo(
         {{"FILE", &Options.Files, "A trace, or a scenario (.yaml)", true},
          {"--target", &Options.Urls,
           "[NAME=]URL: redis, rediss, http or https. Repeat it to compare"},
          {"--dry-run", &Options.DryRun,
           "Plot the load without sending requests"},
          {"--json", &Options.Json, "Print JSON"},
          {"-o,--out", &Options.Outputs,
           "Also write a .html, .json, .csv or .txt file"},
          {"--speed", &Options.Speed,
           "A multiple of the trace's speed, or max"},
          {"--connections", &Options.Driver.MaxConnections,
           "The connection limit: 256 for a trace, 10000 for a scenario"},
          {"--pipeline", &Options.Driver.PipelineDepth,
           "The maximum number of Redis commands in flight per client"},
          {"--timeout", &Options.Timeout,
           "The timeout for receiving data from the server"},
          {"--allow-admin", &Options.Driver.AllowAdmin,
           "Send administrative and destructive commands"},
          {"--max-errors", &Options.MaxErrors,
           "Exit with status 1 if the error rate exceeds this, such as 0.1%"},
          {"--replications", &Options.ReplicationCount,
           "The number of runs; two or more give a 95% confidence band"},
          {"--first-replication", &Options.Driver.Replication,
           "The number of the first replication, for runs to --merge"},
          {"--rest", &Options.PauseText, "The delay between runs"},
          {"--monitor", &Options.MonitoredPids,
           "The server's process id, to record its resources"},
          {"--interval", &Options.Interval, "The duration of a timeline slice"},
          {"--settle-within", &Options.SettlingBand,
           "The fraction of a change within which a metric has settled"},
          {"--seed", &Options.Driver.Seed, "The random seed for a scenario"},
          {"--shard", &Options.ShardText,
           "K/N: run shard K of N of the clients, users or arrivals"},
          {"--start-at", &Options.StartAt,
           "The start time: Unix time in seconds, or ISO 8601"},
          {"--slurm", &Options.Cluster.TaskCount,
           "The number of shards to run as the tasks of a Slurm job array"},
          {"--slurm-arg", &Options.Cluster.Arguments,
           "An argument for sbatch; may be repeated"},
          {"--results", &Options.SlurmResults,
           "With --slurm, a shared directory for the tasks' logs and results"},
          {LoadTaskOption, &Options.SlurmDirectory,
           "Internal: the job directory of a task that --slurm starts"},
          {"--merge", &Options.ShouldMerge,
           "Merge the JSON results in FILE...: shards, replications, "
           "targets"}}),
     runLoadCommand});

} // namespace
} // namespace fire
