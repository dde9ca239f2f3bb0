// Interprets the system calls of traced processes as file accesses.
#pragma once

#include "inputs/FileTable.h"
#include "support/Files.h"

#include <span>

#include <sys/types.h>

namespace fire {

enum class ProgramRole { Other, Scheduler, CMake, Compiler };

/// The attributes of a traced thread, which its children inherit.
struct TraceeState {
  ProgramRole Role = ProgramRole::Other;
  std::optional<size_t> JobIndex;
  bool IsJobLeader = false;   ///< Its exit status is that of the job.
  bool IsIntercepted = false; ///< It descends from fire-cc.
};

class AccessRecorder {
public:
  AccessRecorder(AccessTrace &Trace, const fs::path &WorkspaceDirectory);

  /// Records the call at whose entry \p ThreadId is stopped.
  void recordCall(pid_t ThreadId, const TraceeState &Tracee, uint64_t Number,
                  std::span<const uint64_t, 6> Arguments);
  void recordRead(const TraceeState &Tracee, const std::string &Path);

private:
  bool isInternalFile(std::string_view Path) const;
  std::string readMemory(pid_t ThreadId, uint64_t Address, size_t MaxSize);
  std::string readPath(pid_t ThreadId, std::span<const uint64_t> Arguments,
                       int PathIndex, bool HasDirectory);
  void addFlags(const std::string &Path, uint32_t Flags);
  void recordOpen(const TraceeState &Tracee, const std::string &Path,
                  uint64_t OpenFlags);
  void recordWrite(const TraceeState &Tracee, const std::string &Path,
                   bool FollowsLink);
  void recordRename(const TraceeState &Tracee, const std::string &Source,
                    const std::string &Destination);

  AccessTrace &Trace;
  FileTable Table;
  std::string WorkspacePrefix, ResultsPrefix;
};

} // namespace fire
