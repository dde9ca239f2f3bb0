// Reads the resource usage of a process and all its descendants from /proc.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <sys/types.h>
#include <unordered_map>
#include <vector>

namespace fire::monitor {

struct Usage {
  // Monotonic counters, which include the processes that have exited.
  uint64_t CpuNanoseconds = 0, IoOps = 0, IoBytes = 0, ContextSwitches = 0,
           PageFaults = 0;
  // Instantaneous values.
  uint64_t RssBytes = 0, Threads = 0, Descriptors = 0;

  /// Raises each counter to at least its value in \p Minimum.
  void raiseCounters(const Usage &Minimum);
};

class Sampler {
public:
  enum class RootKind {
    Measured,
    /// The root only starts the program and adopts its orphans.
    Subreaper,
  };

  Sampler(pid_t Pid, RootKind Role);
  ~Sampler();

  Usage takeSample();
  /// False for another user's process, whose I/O and descriptors are private.
  bool hasFullAccess() const;

private:
  class Process;

  void trackProcess(pid_t Pid);
  void retireProcess(Process &ExitedProcess);

  pid_t RootPid;
  RootKind Role;
  /// Parents come first: a child that is reaped between the two readings is
  /// then missed until the next sample, instead of counted twice.
  std::vector<std::unique_ptr<Process>> Tree;
  std::unordered_map<pid_t, Process *> ByPid;
  /// A member only to avoid an allocation per sample.
  std::vector<pid_t> Children;
  /// The usage of exited processes that no process in Tree accounts for.
  Usage ExitedUsage;
  Usage LatestUsage;
};

} // namespace fire::monitor
