// Lists a directory tree, and restores it from a copy.
#pragma once

#include "support/Files.h"

#include <map>

namespace fire {

struct FileMetadata {
  mode_t Mode = 0;
  off_t Size = 0;
  time_t MtimeSeconds = 0;
  long MtimeNanoseconds = 0;
  bool operator==(const FileMetadata &) const = default;
};

/// Sorted by relative path, so a directory precedes its contents.
using FileListing = std::map<std::string, FileMetadata>;

/// Also grants the owner access to each directory.
FileListing listFiles(const fs::path &Root);

/// Makes \p Destination identical to \p Source, including modification times.
void synchronizeDirectory(const fs::path &Source,
                          const FileListing &SourceListing,
                          const fs::path &Destination);

/// Whether the listings differ in more than the times of directories.
bool haveDifferentFiles(const FileListing &First, const FileListing &Second);

uint64_t computeTotalSize(const FileListing &Files);

} // namespace fire
