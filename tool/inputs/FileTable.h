// Maps the paths that traced processes pass to the kernel to the entries of an
// AccessTrace.
#pragma once

#include "inputs/AccessTrace.h"

#include <optional>
#include <unordered_map>

namespace fire {

class FileTable {
public:
  explicit FileTable(std::vector<TracedFile> &Files);

  /// Returns the index of the file at the absolute \p Path, adding it if it is
  /// new. Returns nothing below /proc, /sys and /dev.
  std::optional<uint32_t> resolvePath(const std::string &Path,
                                      bool FollowsLink = true);
  /// Call when a symlink or a directory is created, moved or removed.
  void clearPathCache();

private:
  std::string resolveDirectory(const std::string &Directory);

  std::vector<TracedFile> &Files;
  std::unordered_map<std::string, uint32_t> IndexByRealPath, IndexByPath;
  std::unordered_map<std::string, std::string> RealDirectories;
};

} // namespace fire
