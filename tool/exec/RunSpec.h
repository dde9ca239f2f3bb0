// The specification and the result of a sandboxed run. Both are serialised.
#pragma once

#include "abi/Control.h"
#include "abi/Protocol.h"
#include "inputs/AccessTrace.h"
#include "support/WaitStatus.h"

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace fire {

using Nanoseconds = std::chrono::nanoseconds;

/// Zero means unlimited.
struct ResourceLimits {
  Nanoseconds CpuTime{};  ///< Summed over all processes.
  Nanoseconds IdleTime{}; ///< Time with no runnable thread.
  Nanoseconds WallTime{};
  /// The project's own limit on idle time plus CPU time, less that of probes.
  Nanoseconds Timeout{};
  /// The CPU time after which FIRE first tries to prove that the run cannot
  /// end.
  Nanoseconds ExpectedCpuTime{};
  /// How long the run may appear deadlocked, as one that waits for an alarm
  /// does. For this field, zero means a limit of zero.
  Nanoseconds StallTime{};
  uint64_t MemoryBytes = 0, OutputBytes = 0, DiskBytes = 0, ProcessCount = 0;
  /// A run whose output is growing and is within this size is making progress.
  uint64_t GoldenOutputBytes = 0;
};

struct ResourceUsage {
  Nanoseconds CpuTime{}, WallTime{};
  /// Peak values.
  uint64_t MemoryBytes = 0, OutputBytes = 0, DiskBytes = 0, ProcessCount = 0;
  Nanoseconds StallTime{};
};

struct RunSpec {
  std::vector<std::string> Arguments;
  std::string Directory;
  /// Changes to FIRE's environment: "NAME=VALUE" sets, and "NAME" unsets.
  std::vector<std::string> Environment;
  std::vector<FireFault> Faults;
  uint64_t CoverageTableSize = 0; ///< Nonzero for a coverage run.
  ResourceLimits Limits;
  /// Once the output matches one of these CMake patterns, MatchTimeout replaces
  /// Limits.Timeout.
  std::vector<std::string> TimeoutPatterns;
  Nanoseconds MatchTimeout{};
  /// A set of FireServerFlag. FireServeBeforeMain and FireServeAtInjection are
  /// hints: if a fork is unsafe, the program runs in a new process.
  unsigned ServerFlags = 0;
  std::vector<uint64_t> ReplayTable; ///< For FireReplayGlobals.
  /// Keeps the files of the previous run, as part of the same experiment.
  bool IsContinuation = false;
  /// Keeps descendants alive until the next run without IsContinuation.
  bool KeepsProcesses = false;
  bool MergesOutput = false; ///< Redirects stderr to stdout.
  bool TracesOpens = false;
  bool TracesInputs = false;  ///< Requires a new process, with no ServerFlags.
  bool IsInteractive = false; ///< Uses FIRE's streams, with no limits.
  /// The next descriptor sent on the socket becomes the command's descriptor 3.
  bool HasChannel = false;
  /// Written to the file that FIRE_OUTPUT names.
  std::optional<std::string> Attachment;
  /// If one is missing, the command is not started, and counts as failed.
  std::vector<std::string> RequiredFiles;
  std::vector<std::string> FilesToRemove;  ///< Before the run.
  std::vector<std::string> FilesToCollect; ///< Read after the run.
};

/// A record of a coverage run, with the entries of the sites that it covers.
struct EventLogRecord {
  FireRecordKind Kind = FireOutsideCases;
  std::string CaseName;
  Nanoseconds CpuTime{}, WallTime{};
  std::vector<uint64_t> Entries;
};

enum class TerminationKind {
  Exited,
  Signalled,
  CpuTimeout,
  Stalled,     ///< Deadlocked, or idle for too long.
  WallTimeout, ///< May be caused by system load.
  Exhausted,
  MissingFile, ///< See RunSpec::RequiredFiles.
  Failed,      ///< The command did not start, or the sandbox failed.
};

struct RunResult {
  TerminationKind Termination = TerminationKind::Failed;
  int StatusOrSignal = 0;
  std::string Reason; ///< Set unless Exited or Signalled.
  std::string Output, ErrorOutput;
  ResourceUsage Usage;
  std::vector<FireSensor> Sensors; ///< One for each fault.
  bool IsRuntimeAttached = false;  ///< A process loaded the runtime.
  uint64_t AttachCount = 0;        ///< See FireControl.
  bool WasForked = false;
  bool GlobalsUnchanged = false; ///< See FireGlobalsUnchanged.
  bool HasLeftoverFiles = false;
  /// Relevant if sandboxes share the build directory.
  bool ModifiedBuildDirectory = false;
  std::vector<EventLogRecord> EventLog;
  /// Relative to the build directory; absent if tracing was incomplete.
  std::optional<std::vector<std::string>> OpenedFiles;
  /// The files that were written, replaced or removed, sorted.
  std::vector<std::string> ChangedFiles;
  std::vector<std::optional<std::string>> CollectedFiles;
  /// With TracesInputs, the accesses of this run and those that it continues.
  std::optional<AccessTrace> Trace;

  void setStatus(WaitStatus Status) {
    Termination =
        Status.HasExited ? TerminationKind::Exited : TerminationKind::Signalled;
    StatusOrSignal = Status.Code;
  }
};

} // namespace fire
