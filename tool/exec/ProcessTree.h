// Waits for, monitors and kills the supervisor's descendants.
#pragma once

#include "exec/LimitMonitor.h"
#include "inputs/AccessTracer.h"

#include <list>

namespace fire {

/// Thrown when `fire` has closed the supervisor's socket.
struct DisconnectedError {};

/// A pipe that is drained at each sample, because waking for each write costs
/// more than many tests do. It is polled only while IsHighVolume is set.
struct OutputPipe {
  explicit OutputPipe(std::string &Text);
  void drainOutput();

  std::string &Text;
  FileDescriptor ReadEnd, WriteEnd;
  bool IsHighVolume = false;
};

/// A suspended program that is forked for each run.
struct ForkServer {
  std::string Key;
  pid_t ProcessId = 0; ///< 0 after it has exited.
  FileDescriptor Socket;
  /// The hit at which it is suspended; 0 means before main.
  uint64_t HitIndex = 0;
  std::string Output, ErrorOutput; ///< Written before it was suspended.
};

Nanoseconds getCpuTime(const rusage &Usage);

class ProcessTree {
public:
  explicit ProcessTree(bool IsInNamespace);
  ProcessTree(const ProcessTree &) = delete;
  ~ProcessTree();

  /// Excludes the fork servers.
  ProcessTreeSample takeSample() const;
  void killProcesses();

  /// Resets ExitReply and OrphanCpuTime, and tracks the exit of \p ProcessId.
  void setAwaitedProcess(pid_t ProcessId);
  /// Waits until the awaited process exits or \p Socket is readable. Returns
  /// false if a limit is exceeded first.
  bool waitForExit(const RunSpec &Spec, OutputPipe &StdoutPipe,
                   OutputPipe &StderrPipe, int Socket, LimitMonitor &Monitor);

  std::list<ForkServer> ForkServers; ///< Most recently used first.
  std::optional<FireReply> ExitReply;
  std::optional<AccessTracer> Tracer; ///< Set while processes are traced.

private:
  void reapChildren();

  bool IsInNamespace;
  FileDescriptor SigchldDescriptor;
  pid_t AwaitedProcessId = 0;
  Nanoseconds OrphanCpuTime{};
};

} // namespace fire
