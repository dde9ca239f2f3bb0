// fire monitor: records the resource profiles of a command or a process.
#include "cli/Profiling.h"

#include "monitor/Plot.h"
#include "monitor/RunDirectory.h"
#include "page/Page.h"
#include "support/Registry.h"

#include <climits>
#include <csignal>
#include <thread>

namespace fire {
namespace {

using namespace monitor;

struct {
  std::vector<std::string> Program;
  std::string OutputDirectory, PlotFile;
  std::optional<uint64_t> Pid, RunCount;
  bool Append = false;
  RecordingOptions Recorder;
} Options;

/// SIGINT or SIGTERM stops the recording early; its samples are returned.
Profile monitorUntilInterrupted(bool &WasInterrupted) {
  sigset_t Signals;
  sigemptyset(&Signals);
  sigaddset(&Signals, SIGINT);
  sigaddset(&Signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &Signals, nullptr);
  std::stop_source StopSource;
  std::jthread SignalThread([&](const std::stop_token &StopToken) {
    std::stop_callback WakeCallback(StopToken, [ThreadId = pthread_self()] {
      pthread_kill(ThreadId, SIGINT);
    });
    int Signal = 0;
    sigwait(&Signals, &Signal);
    StopSource.request_stop();
  });
  Profile Run =
      recordProcess(*Options.Pid, Options.Recorder.getSamplingOptions(),
                    StopSource.get_token());
  WasInterrupted = StopSource.stop_requested();
  return Run;
}

void printTotals(const fs::path &File, const Recording &Run, bool IsFirstRow) {
  constexpr auto RowFormat =
      "{:<7} {:>10} {:>11} {:>8} {:>8} {:>12} {:>8} {:>8}{}\n";
  if (IsFirstRow)
    fmt::print(RowFormat, "run", "seconds", "cpu-seconds", "peak-MiB", "io-ops",
               "io-bytes", "switches", "faults", "");
  const Profile &Samples = Run.Samples;
  auto FormatTotal = [&](Column Metric, int Decimals = 0) {
    return Samples.hasColumn(Metric)
               ? fmt::format("{:.{}f}", Samples.getTotal(Metric), Decimals)
               : "-";
  };
  fmt::print(RowFormat, File.filename().string(), FormatTotal(Time, 6),
             FormatTotal(Cpu, 6), FormatTotal(PeakRss, 2), FormatTotal(IoOps),
             FormatTotal(IoBytes), FormatTotal(ContextSwitches),
             FormatTotal(PageFaults),
             Run.IsTruncated ? "  stopped"
             : Run.Status    ? "  failed"
                             : "");
  std::fflush(stdout);
}

/// Returns one more than the highest run number in the output directory.
uint64_t getFirstRunNumber() {
  if (!fs::exists(Options.OutputDirectory))
    return 1;
  uint64_t MaxRunNumber = 0;
  for (const fs::path &File : listRunFiles(Options.OutputDirectory)) {
    if (!Options.Append)
      throwError("--out {} already contains runs; specify another directory, "
                 "or pass --append",
                 Options.OutputDirectory);
    MaxRunNumber = std::max<uint64_t>(
        MaxRunNumber, std::strtoull(File.filename().c_str(), nullptr, 10));
  }
  return MaxRunNumber + 1;
}

ExitCode runMonitorCommand() {
  if (Options.Program.empty() == !Options.Pid)
    throwError("expected either a command (after --) or --pid, but got {}",
               Options.Pid ? "both" : "neither");
  if (Options.Pid > INT_MAX)
    throwError("--pid: no process has the id {}; the maximum is {}",
               *Options.Pid, INT_MAX);
  uint64_t TotalRuns = Options.RunCount.value_or(Options.Pid ? 1 : 30);
  if (!TotalRuns)
    throwError("--runs must be at least 1, but is 0");
  Options.Recorder.getSamplingOptions();
  uint64_t RunNumber = getFirstRunNumber();
  if (std::error_code Cause;
      !fs::create_directories(Options.OutputDirectory, Cause) && Cause)
    throwError("cannot create the directory {}: {}", Options.OutputDirectory,
               Cause.message());

  for (unsigned I = 0; I < Options.Recorder.WarmUpRuns && !Options.Pid; ++I)
    Options.Recorder.recordCommand(Options.Program);
  std::vector<Profile> Profiles;
  bool WasInterrupted = false;
  for (uint64_t I = 0; I < TotalRuns && !WasInterrupted; ++I) {
    Recording Run = Options.Pid
                        ? Recording{monitorUntilInterrupted(WasInterrupted)}
                        : Options.Recorder.recordCommand(Options.Program);
    fs::path File =
        fs::path(Options.OutputDirectory) / fmt::format("{}.csv", RunNumber++);
    writeFile(File, toCsv(Run.Samples));
    printTotals(File, Run, I == 0);
    if (!Options.PlotFile.empty())
      Profiles.push_back(std::move(Run.Samples));
  }
  if (!Options.PlotFile.empty()) {
    page::Page PlotPage("Resource profiles");
    PlotPage.addCharts(plotProfiles({{Options.OutputDirectory, Profiles}}));
    writeFile(Options.PlotFile, PlotPage.renderHtml());
  }
  return ExitCode::Success;
}

const Registration<Command> MonitorCommand(
    {"monitor", "Record how a command or a process uses resources",
     "fire monitor --runs 30 -o baseline -- ./sorter merge",
     Options.Recorder.appendOptionsTo(
         {{"COMMAND", &Options.Program,
           "The program and its arguments, after --"},
          {"-o,--out", &Options.OutputDirectory,
           "The directory for 1.csv, 2.csv, ...", true},
          {"--runs", &Options.RunCount, "Runs to record: 30, or 1 with --pid"},
          {"--pid", &Options.Pid, "Record this running process instead"},
          {"--append", &Options.Append, "Add to the runs in the directory"},
          {"--plot", &Options.PlotFile,
           "Also plot the runs in this HTML file"}}),
     runMonitorCommand});

} // namespace
} // namespace fire
