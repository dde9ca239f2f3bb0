#include "exec/LimitMonitor.h"

#include "exec/LoopProof.h"

#include <algorithm>
#include <bit>
#include <csignal>
#include <fmt/core.h>

using namespace std::chrono_literals;

namespace fire {

static constexpr unsigned MaxBudgetMultiplier = 8;

static double toSeconds(Nanoseconds Duration) {
  return double(Duration.count()) / 1e9;
}

LimitMonitor::LimitMonitor(const RunSpec &Spec, SandboxFilesystem &Filesystem,
                           const ControlFile &Control, RunResult &Result,
                           Nanoseconds InitialCpuTime)
    : Spec(Spec), Filesystem(Filesystem), Control(Control), Result(Result),
      Limits(Spec.Limits), InitialCpuTime(InitialCpuTime) {
  for (const std::string &Text : Spec.TimeoutPatterns)
    TimeoutPatterns.push_back(Pattern::fromCMake(Text));
}

/// The probes of an unoptimised function take about this long for each hit.
Nanoseconds LimitMonitor::estimateProbeTime() const {
  constexpr Nanoseconds TimePerHit = 15ns;
  return TimePerHit *
         int64_t(std::min<uint64_t>(Control.countHits(), 1ULL << 40));
}

/// The wall time that the run would have taken on an idle machine.
Nanoseconds LimitMonitor::getActiveTime() const {
  return IdleTime +
         std::min(Result.Usage.CpuTime, Result.Usage.WallTime - IdleTime);
}

bool LimitMonitor::recordViolation(TerminationKind Kind, std::string Reason) {
  Result.Termination = Kind;
  Result.Reason = std::move(Reason);
  return false;
}

bool LimitMonitor::checkOutputLimit() {
  Result.Usage.OutputBytes = Result.Output.size() + Result.ErrorOutput.size();
  return !Limits.OutputBytes ||
         Result.Usage.OutputBytes <= Limits.OutputBytes ||
         recordViolation(TerminationKind::Exhausted,
                         fmt::format("wrote over {} MB of output",
                                     Limits.OutputBytes >> 20));
}

bool LimitMonitor::checkSizeLimits() {
  // A sanitizer quarantines freed memory, and loads symbols for its report.
  uint64_t MaxMemoryBytes =
      Limits.MemoryBytes + (GracePeriod.count() ? 768 << 20 : 0);
  if (Limits.ProcessCount && Result.Usage.ProcessCount > Limits.ProcessCount)
    return recordViolation(
        TerminationKind::Exhausted,
        fmt::format("ran over {} processes and threads", Limits.ProcessCount));
  if (Limits.MemoryBytes && Result.Usage.MemoryBytes > MaxMemoryBytes)
    return recordViolation(
        TerminationKind::Exhausted,
        fmt::format("used over {} MB of memory", MaxMemoryBytes >> 20));
  if (Limits.DiskBytes && Result.Usage.DiskBytes > Limits.DiskBytes)
    return recordViolation(
        TerminationKind::Exhausted,
        fmt::format("wrote over {} MB of files", Limits.DiskBytes >> 20));
  return checkOutputLimit();
}

void LimitMonitor::scanOutput() {
  const std::string *Streams[] = {&Result.Output, &Result.ErrorOutput};
  for (size_t I = 0; I < 2; ++I) {
    // Scan complete lines only, so that no marker is split between two scans.
    std::string_view Text =
        std::string_view(*Streams[I]).substr(ScannedBytes[I]);
    Text = Text.substr(0, Text.rfind('\n') + 1);
    ScannedBytes[I] += Text.size();
    if (Text.find("Sanitizer") != Text.npos)
      GracePeriod = 10s;
    if (std::ranges::any_of(TimeoutPatterns, [&](const Pattern &Candidate) {
          return Candidate.hasMatch(std::string(Text));
        })) {
      TimeoutPatterns.clear();
      Limits.Timeout = Spec.MatchTimeout;
      TimeoutStart = getActiveTime();
    }
  }
}

/// Returns whether a run that has exceeded its CPU budget may not be a hang.
bool LimitMonitor::shouldExtendCpuBudget(
    const ProcessTreeSample &Sample) const {
  const ResourceUsage &CurrentUsage = Result.Usage,
                      PreviousUsage = HalfBudgetUsage.value_or(ResourceUsage());
  if (CurrentUsage.OutputBytes > PreviousUsage.OutputBytes &&
      CurrentUsage.OutputBytes <= Limits.GoldenOutputBytes)
    return true;
  // Threads spin while they wait for a descheduled thread.
  if (Sample.ContendingThreadCount > 1 &&
      BudgetMultiplier < (CurrentUsage.WallTime * Sample.ContendingThreadCount >
                                  CurrentUsage.CpuTime * 3
                              ? 8
                              : 2))
    return true;
  // The fault is caught either way, so spend little time on distinguishing
  // resource exhaustion from a hang.
  uint64_t RemainingHalfBudgets = BudgetMultiplier == 1 ? 2 : 0;
  auto IsProjectedToExceed = [&](uint64_t ResourceUsage::*Field,
                                 uint64_t Limit) {
    return Limit &&
           CurrentUsage.*Field + (CurrentUsage.*Field - PreviousUsage.*Field) *
                                     RemainingHalfBudgets >
               Limit;
  };
  return IsProjectedToExceed(&ResourceUsage::MemoryBytes, Limits.MemoryBytes) ||
         IsProjectedToExceed(&ResourceUsage::OutputBytes, Limits.OutputBytes) ||
         IsProjectedToExceed(&ResourceUsage::DiskBytes, Limits.DiskBytes) ||
         IsProjectedToExceed(&ResourceUsage::ProcessCount, Limits.ProcessCount);
}

bool LimitMonitor::checkLimits(const ProcessTreeSample &Sample) {
  Clock::time_point CurrentTime = Clock::now();
  // A longer interval means that the supervisor itself was descheduled.
  Nanoseconds Interval =
      std::min<Nanoseconds>(CurrentTime - LastSampleTime, 50ms);
  LastSampleTime = CurrentTime;
  ResourceUsage &Usage = Result.Usage;
  Nanoseconds CpuTime = Sample.CpuTime - InitialCpuTime;
  InactiveSampleCount = Sample.HasRunnableThread || CpuTime != LastCpuTime
                            ? 0
                            : InactiveSampleCount + 1;
  LastCpuTime = CpuTime;
  Usage.WallTime += Interval;
  Usage.CpuTime = std::max(Usage.CpuTime, CpuTime);
  Usage.MemoryBytes = std::max(Usage.MemoryBytes, Sample.ResidentBytes);
  Usage.ProcessCount =
      std::max<uint64_t>(Usage.ProcessCount, Sample.ThreadCount);
  if (CurrentTime >= NextDiskCheck) {
    Usage.DiskBytes = std::max(Usage.DiskBytes, Filesystem.getUsedBytes());
    NextDiskCheck = CurrentTime + (Clock::now() - CurrentTime) * 20;
  }
  if (Sample.HasSanitizer)
    GracePeriod = std::max<Nanoseconds>(GracePeriod, 1s);
  scanOutput();
  if (!checkSizeLimits())
    return false;

  if (!Sample.HasRunnableThread)
    IdleTime += Interval;
  // Sampling is not atomic, so the next sample must confirm that no thread ran.
  StallTime =
      IsDeadlockSuspected && InactiveSampleCount ? StallTime + Interval : 0ns;
  Usage.StallTime = std::max(Usage.StallTime, StallTime);
  if (StallTime > Limits.StallTime)
    return recordViolation(TerminationKind::Stalled, "deadlocked");
  IsDeadlockSuspected =
      StallTime.count() ||
      (std::has_single_bit(InactiveSampleCount) && isDeadlocked(Sample));
  if (Limits.IdleTime.count() && IdleTime > Limits.IdleTime + GracePeriod)
    return recordViolation(
        TerminationKind::Stalled,
        fmt::format("waited for over {:.3g} s", toSeconds(Limits.IdleTime)));
  if (Limits.WallTime.count() && Usage.WallTime > Limits.WallTime)
    return recordViolation(
        TerminationKind::WallTimeout,
        fmt::format("ran for over {:.3g} s", toSeconds(Limits.WallTime)));

  if (Nanoseconds ActiveTime = getActiveTime() - TimeoutStart;
      Limits.Timeout.count() && ActiveTime > Limits.Timeout &&
      ActiveTime >
          Limits.Timeout + std::min(estimateProbeTime(), 4 * Limits.Timeout))
    return recordViolation(
        TerminationKind::Stalled,
        fmt::format("exceeded the test's timeout of {:.3g} s",
                    toSeconds(Limits.Timeout)));
  return checkCpuTime(Sample);
}

bool LimitMonitor::checkCpuTime(const ProcessTreeSample &Sample) {
  const ResourceUsage &Usage = Result.Usage;
  Nanoseconds SpentCpuTime = Usage.CpuTime;
  if (NextProofTime.count() && SpentCpuTime > NextProofTime) {
    NextProofTime = 3 * SpentCpuTime;
    if (provesEndlessLoop(Sample, Filesystem.ControlFilePath))
      return recordViolation(TerminationKind::Stalled,
                             "loops with no change of state");
  }
  if (!Limits.CpuTime.count())
    return true;
  Nanoseconds MaxCpuTime = Limits.CpuTime * BudgetMultiplier + GracePeriod;
  // A loop that never ends would earn time faster than it spends it.
  if (SpentCpuTime > MaxCpuTime)
    MaxCpuTime += std::min(estimateProbeTime(),
                           4 * std::min<Nanoseconds>(Limits.CpuTime, 1s));
  if (SpentCpuTime <= MaxCpuTime) {
    if (!HalfBudgetUsage && SpentCpuTime > MaxCpuTime / 2)
      HalfBudgetUsage = Usage;
    return true;
  }
  if (BudgetMultiplier == MaxBudgetMultiplier || !shouldExtendCpuBudget(Sample))
    return recordViolation(
        TerminationKind::CpuTimeout,
        fmt::format("used over {:.3g} s of CPU time", toSeconds(MaxCpuTime)));
  BudgetMultiplier *= 2;
  HalfBudgetUsage = Usage;
  return true;
}

void LimitMonitor::checkFinalUsage(Nanoseconds CpuTime, uint64_t MemoryBytes) {
  ResourceUsage &Usage = Result.Usage;
  Usage.WallTime = Clock::now() - StartTime;
  Usage.CpuTime = std::max(Usage.CpuTime, CpuTime);
  Usage.MemoryBytes = std::max(Usage.MemoryBytes, MemoryBytes);
  Usage.DiskBytes = std::max(Usage.DiskBytes, Filesystem.getUsedBytes());
  if (Result.Termination != TerminationKind::Exited &&
      Result.Termination != TerminationKind::Signalled)
    return;
  scanOutput();
  if (Result.Termination == TerminationKind::Signalled &&
      Result.StatusOrSignal == SIGXFSZ)
    Usage.DiskBytes = std::max(Usage.DiskBytes, Limits.DiskBytes + 1);
  if (checkSizeLimits() && Filesystem.isFull())
    recordViolation(TerminationKind::Failed, "the sandbox filesystem is full");
}

} // namespace fire
