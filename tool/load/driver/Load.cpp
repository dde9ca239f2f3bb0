#include "load/driver/Load.h"

#include "load/driver/ReplaySchedule.h"
#include "load/scenario/Scenario.h"
#include "load/trace/TraceFile.h"
#include "monitor/Record.h"
#include "support/Error.h"
#include "support/Hash.h"
#include "support/Text.h"

#include <bit>
#include <thread>

namespace fire::load {

TrafficSource::TrafficSource(const fs::path &File) : Name(File.filename()) {
  std::string Extension = toLowerCase(File.extension().string());
  if (Extension == ".yaml" || Extension == ".yml") {
    LoadScenario = std::make_shared<Scenario>(readScenario(File));
    Hash = computeStableHash(readFile(File));
  }
  if (!LoadScenario || !LoadScenario->TraceFile.empty()) {
    LoadTrace = std::make_shared<Trace>(
        readTrace(LoadScenario ? LoadScenario->TraceFile : File));
    Warnings = LoadTrace->Warnings;
    for (const Event &TraceEvent : LoadTrace->Events)
      Hash = Hash * 31 + TraceEvent.Time + TraceEvent.Operation;
  }
}

void TrafficSource::validateOptions(const DriverOptions &Options) const {
  if (LoadScenario && Options.Speed != 1)
    throwError("--speed {:g} applies only to a trace, but the input is a "
               "scenario, which defines its own load",
               Options.Speed);
}

static void computeRateCurve(const ReplaySchedule &Schedule, Plan &LoadPlan) {
  Nanos SliceWidth = getDefaultSliceWidth(Schedule.Duration);
  LoadPlan.Unit = "requests a second";
  for (Nanos Start = 0; Start <= Schedule.Duration; Start += SliceWidth)
    LoadPlan.Times.push_back((Start + SliceWidth / 2.0) / 1e9);
  LoadPlan.Levels.resize(LoadPlan.Times.size());
  for (Nanos DueTime : Schedule.DueTimes)
    LoadPlan.Levels[DueTime / SliceWidth] += 1e9 / SliceWidth;
}

Plan TrafficSource::computePlan(const DriverOptions &Options) const {
  validateOptions(Options);
  Plan LoadPlan{Name, Hash, Options.ShardCount};
  for (uint64_t Setting : {Options.Seed, std::bit_cast<uint64_t>(Options.Speed),
                           static_cast<uint64_t>(Options.SliceWidth)})
    LoadPlan.Hash = mixHash(LoadPlan.Hash, Setting);
  if (LoadTrace) {
    DriverOptions UnshardedOptions = Options;
    UnshardedOptions.ShardNumber = UnshardedOptions.ShardCount = 1;
    ReplaySchedule Schedule(*LoadTrace, UnshardedOptions,
                            LoadScenario ? &LoadScenario->Load : nullptr);
    LoadPlan.SkippedByKind = Schedule.SkippedCounts;
    if (!Options.isUnthrottled())
      LoadPlan.Duration = std::max<Nanos>(Schedule.Duration, 1);
    if (!Options.isUnthrottled() && !LoadScenario)
      computeRateCurve(Schedule, LoadPlan);
  }
  if (LoadScenario) {
    const char *Units[] = {"users", "requests a second", "visits a second",
                           "speed"};
    Shape LoadShape = LoadScenario->Load;
    if (LoadTrace)
      LoadShape = Shape(LoadShape.BaseLevel, LoadPlan.Duration / 1e9,
                        LoadShape.Components);
    LoadPlan.Unit = Units[static_cast<int>(LoadScenario->LoadModel)];
    LoadPlan.Duration = std::llround(LoadShape.Duration * 1e9);
    LoadPlan.Changes = LoadShape.findChanges();
    for (auto [Time, Level] : LoadShape.computePolyline()) {
      LoadPlan.Times.push_back(Time);
      LoadPlan.Levels.push_back(Level);
      LoadPlan.Hash =
          mixHash(LoadPlan.Hash, std::llround(Time * 1e3 + Level * 1e3));
    }
  }
  return LoadPlan;
}

Run TrafficSource::runLoad(const Target &Server, DriverOptions Options,
                           pid_t MonitoredPid) const {
  validateOptions(Options);
  std::optional<ReplaySchedule> Schedule;
  if (LoadTrace)
    Schedule.emplace(*LoadTrace, Options,
                     LoadScenario ? &LoadScenario->Load : nullptr);
  Nanos Duration = Schedule ? Schedule->Duration
                            : std::llround(LoadScenario->Load.Duration * 1e9);
  if (!Options.SliceWidth)
    Options.SliceWidth = getDefaultSliceWidth(Duration);
  if (Duration / Options.SliceWidth >= static_cast<Nanos>(Run::MaxSlices))
    throwError("--interval {:g}s would divide the run of {:g}s into more than "
               "{} slices; use a longer interval",
               Options.SliceWidth / 1e9, Duration / 1e9, Run::MaxSlices);

  monitor::Profile Resources;
  std::string MonitorError;
  std::jthread MonitorThread;
  if (MonitoredPid)
    Options.OnStart = [&, PreviousCallback = Options.OnStart] {
      if (PreviousCallback)
        PreviousCallback();
      std::chrono::nanoseconds Interval(
          std::max(Options.SliceWidth, 100 * Millisecond));
      MonitorThread =
          std::jthread([&, Interval](const std::stop_token &StopToken) {
            try {
              Resources = monitor::recordProcess(
                  MonitoredPid, {Interval, {}, false}, StopToken);
            } catch (const Error &Failure) {
              MonitorError = Failure.what();
            }
          });
    };
  Run CompletedRun = Schedule
                         ? replayTrace(*LoadTrace, *Schedule, Server, Options)
                         : runScenario(*LoadScenario, Server, Options);
  MonitorThread = {};
  CompletedRun.Resources = std::move(Resources);
  if (CompletedRun.FailureReason.empty())
    CompletedRun.FailureReason = MonitorError;
  return CompletedRun;
}

} // namespace fire::load
