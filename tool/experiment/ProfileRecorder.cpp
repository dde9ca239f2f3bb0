#include "experiment/ProfileRecorder.h"

#include "exec/Supervisor.h"
#include "oracle/ServerOracle.h"

#include <algorithm>
#include <fcntl.h>
#include <future>

using namespace std::chrono_literals;

namespace fire {

/// Raises each limit that \p Overrides, from the fault file, does not set.
static void relaxLimits(ResourceLimits &RunLimits,
                        const ResourceLimits &Overrides, Nanoseconds Window) {
  if (!Overrides.CpuTime.count())
    RunLimits.CpuTime = std::max(RunLimits.CpuTime,
                                 std::min(4 * RunLimits.CpuTime + 1s, Window));
  if (!Overrides.IdleTime.count())
    RunLimits.IdleTime = std::max(RunLimits.IdleTime, Window);
  if (!Overrides.MemoryBytes)
    RunLimits.MemoryBytes =
        std::max(RunLimits.MemoryBytes, std::min(32 * RunLimits.MemoryBytes,
                                                 getPhysicalMemoryBytes() / 4));
  if (!Overrides.DiskBytes)
    RunLimits.DiskBytes *= 4;
  RunLimits.WallTime = std::max(RunLimits.WallTime,
                                20 * (RunLimits.CpuTime + RunLimits.IdleTime));
}

/// Returns the profile of the server, excluding the load generator.
static monitor::Profile
recordServerProfile(Executor &TestExecutor, const TestSuite &Suite,
                    const std::vector<FireFault> &Faults,
                    Nanoseconds Interval) {
  RunSpec Spec = Suite.makeRunSpec(0);
  Spec.Faults = Faults;
  Spec.Arguments.insert(Spec.Arguments.end(),
                        {"--interval", fmt::format("{}ms", Interval / 1ms)});
  RunResult Run = TestExecutor.runCommand(Spec);
  if (Verdict RunVerdict = classifyRun(TestExecutor, Suite.Tests[0], Run);
      RunVerdict.Result != Outcome::Masked)
    throw ProfiledRunFailure{RunVerdict};
  return getServerProfile(Run);
}

ProfileRecorder::ProfileRecorder(const Settings &Config, Executor &TestExecutor,
                                 TestSuite Suite, std::vector<FireFault> Faults)
    : TestExecutor(TestExecutor), RelaxedSuite(std::move(Suite)),
      Faults(std::move(Faults)), Rules(Config.Profiling) {
  relaxLimits(RelaxedSuite.Tests[0].Baseline.Limits, Config.LimitOverrides,
              Rules.Window);
}

ExperimentResult ProfileRecorder::verifyOutput() {
  FaultExecution Execution(TestExecutor, RelaxedSuite, Faults);
  return Execution.finalizeResult(Execution.runAllTests());
}

Nanoseconds ProfileRecorder::runWarmUp() {
  Nanoseconds MinDuration = RelaxedSuite.Tests[0].Baseline.Cost;
  for (unsigned I = 0; I < Rules.WarmUpRuns; ++I)
    MinDuration = std::min(
        MinDuration,
        Nanoseconds(int64_t(recordProfile(100ms).getDuration() * 1e9)));
  return Rules.Interval.count()
             ? Rules.Interval
             : std::clamp<Nanoseconds>(MinDuration / 40, 2ms, 100ms);
}

monitor::Profile ProfileRecorder::recordProfile(Nanoseconds Interval) {
  if (RelaxedSuite.Tests[0].Spec->isServer())
    return recordServerProfile(TestExecutor, RelaxedSuite, Faults, Interval);
  const RunSpec BaseSpec = RelaxedSuite.makeRunSpec(0);
  RunResult Result;
  auto StartProcess = [&](const std::vector<std::string> &Arguments,
                          int Channel) {
    RunSpec MonitoredSpec = BaseSpec;
    MonitoredSpec.Arguments = Arguments;
    MonitoredSpec.Faults = Faults;
    std::shared_future Run = std::async(
        std::launch::async, &Executor::runWithChannel, &TestExecutor,
        std::move(MonitoredSpec),
        FileDescriptor(checkSyscall(fcntl(Channel, F_DUPFD_CLOEXEC, 0),
                                    "duplicate the monitor socket")));
    return [&Result, Run] { Result = Run.get(); };
  };
  monitor::Recording Recording;
  try {
    Recording = monitor::recordCommand(
        BaseSpec.Arguments, {Interval, Rules.Window, false}, StartProcess);
  } catch (const Error &Exception) {
    // When the run exceeds a limit, the supervisor also kills the subreaper.
    if (Result.Reason.empty())
      Result = {.Reason = Exception.what()};
  }
  // At this point Result describes the subreaper's termination.
  if (Result.Termination == TerminationKind::Exited) {
    if (Recording.IsTruncated)
      return Recording.Samples;
    Result.setStatus(WaitStatus(Recording.Status));
  }
  if (Verdict RunVerdict =
          classifyRun(TestExecutor, RelaxedSuite.Tests[0], Result);
      RunVerdict.Result != Outcome::Masked)
    throw ProfiledRunFailure{RunVerdict};
  return Recording.Samples;
}

} // namespace fire
