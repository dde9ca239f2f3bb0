// Reads and parses files and directories in /proc.
#pragma once

#include "support/Files.h"

#include <cstdint>
#include <vector>

namespace fire {

/// Keeps the descriptor open, because opening costs more than reading, unless
/// the process is near its descriptor limit.
class ProcFile {
public:
  explicit ProcFile(std::string Path) : Path(std::move(Path)) {}

  /// Returns an empty view if the process has exited or belongs to another
  /// user. The view is valid until this thread's next read.
  std::string_view readText();
  /// Appends to \p Numbers a list that the kernel returns one page at a time.
  void readNumberList(std::vector<int> &Numbers);
  /// Returns the entries of a directory whose entry names are numbers.
  std::vector<int> listEntries();
  /// Returns the number of entries in an fd directory.
  size_t countEntries();

private:
  template <class Callable> auto withFile(Callable Callback);

  std::string Path;
  FileDescriptor File;
};

/// The fields of /proc/PID/stat that FIRE uses.
struct ProcessStat {
  char State = 'X'; ///< 'X' also if the process no longer exists.
  uint64_t ParentId = 0, ThreadCount = 0, PageFaults = 0;
  uint64_t ChildPageFaults = 0,
           ChildCpuNanoseconds = 0; ///< Of reaped children.
  uint64_t VirtualBytes = 0, ResidentPages = 0, CaughtSignalMask = 0;
};

ProcessStat parseProcessStat(std::string_view Text);

/// Returns the next unsigned number in \p Text, and advances \p Text past it.
uint64_t consumeNumber(std::string_view &Text);

} // namespace fire
