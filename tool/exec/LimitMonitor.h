// Enforces the resource limits of a running command. Only CPU time and idle
// time count towards its budgets, so system load does not cause timeouts.
#pragma once

#include "exec/ProcessTreeSample.h"
#include "exec/Supervisor.h"
#include "support/Pattern.h"

namespace fire {

class LimitMonitor {
public:
  using Clock = std::chrono::steady_clock;

  /// \p Result accumulates the command's output, and receives its usage and any
  /// limit violation. \p InitialCpuTime is the CPU time that persistent
  /// processes have already used.
  LimitMonitor(const RunSpec &Spec, SandboxFilesystem &Filesystem,
               const ControlFile &Control, RunResult &Result,
               Nanoseconds InitialCpuTime);

  /// Updates the usage from \p Sample. Returns false if a limit is exceeded.
  bool checkLimits(const ProcessTreeSample &Sample);
  /// Checks only the output limit, which is cheap enough to call at any time.
  bool checkOutputLimit();
  /// Checks the total usage after the command has terminated.
  void checkFinalUsage(Nanoseconds CpuTime, uint64_t MemoryBytes);

private:
  bool recordViolation(TerminationKind Kind, std::string Reason);
  bool checkSizeLimits();
  void scanOutput();
  Nanoseconds estimateProbeTime() const;
  Nanoseconds getActiveTime() const;
  bool checkCpuTime(const ProcessTreeSample &Sample);
  bool shouldExtendCpuBudget(const ProcessTreeSample &Sample) const;

  const RunSpec &Spec;
  SandboxFilesystem &Filesystem;
  const ControlFile &Control;
  RunResult &Result;
  ResourceLimits Limits;
  Nanoseconds InitialCpuTime;
  Clock::time_point StartTime = Clock::now(), LastSampleTime = StartTime,
                    NextDiskCheck = StartTime;

  size_t ScannedBytes[2] = {};
  Nanoseconds IdleTime{}, TimeoutStart{},
      NextProofTime = Limits.ExpectedCpuTime;
  std::vector<Pattern> TimeoutPatterns; ///< Cleared after a match.
  Nanoseconds GracePeriod{};     ///< For a sanitizer to write its report.
  unsigned BudgetMultiplier = 1; ///< See shouldExtendCpuBudget().
  /// The usage when half of the CPU budget was spent.
  std::optional<ResourceUsage> HalfBudgetUsage;
  Nanoseconds LastCpuTime{}, StallTime{};
  unsigned InactiveSampleCount = 0;
  bool IsDeadlockSuspected = false;
};

} // namespace fire
