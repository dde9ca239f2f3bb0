// Samples the supervisor's descendants from /proc. The supervisor is a
// subreaper, so no process can leave this tree.
#pragma once

#include "exec/RunSpec.h"

#include <functional>
#include <sys/types.h>

namespace fire {

/// Identifies fork servers, which are in the tree but belong to no experiment.
using ForkServerPredicate = std::function<bool(pid_t)>;

struct ProcessTreeSample {
  std::vector<pid_t> ProcessIds; ///< Includes zombies.
  Nanoseconds CpuTime{};         ///< Includes reaped children.
  uint64_t ResidentBytes = 0;
  unsigned ThreadCount = 0;
  /// Excludes blocked single-threaded processes, such as shells.
  unsigned ContendingThreadCount = 0;
  /// Some thread is runnable or in uninterruptible sleep.
  bool HasRunnableThread = false;
  bool HasSanitizer = false; ///< Some process has a sanitizer's shadow memory.
};

ProcessTreeSample sampleProcessTree(const ForkServerPredicate &IsForkServer);

/// Returns whether every thread is blocked, with no timeout, in a call that
/// only another thread or process could complete.
bool isDeadlocked(const ProcessTreeSample &Sample);

/// Returns the one single-threaded process that runs while all others are
/// blocked as for isDeadlocked(), or 0.
pid_t findSoleRunningProcess(const ProcessTreeSample &Sample);

} // namespace fire
