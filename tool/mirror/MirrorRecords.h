// The record that a mirror keeps of each of its paths.
#pragma once

#include "support/Files.h"

#include <map>

#include <sys/stat.h>

namespace fire {

struct MirrorRecord {
  uint64_t StatHash = 0; ///< Of the original; avoids rereading it.
  /// Of the contents and the mode; 0 for a directory.
  uint64_t OriginalHash = 0;
  uint64_t ReplacementHash = 0; ///< 0 if the file is not replaced.
  int64_t ModificationTime = 0; ///< Assigned to the mirrored file.
  bool operator==(const MirrorRecord &) const = default;
};
/// By relative path.
using MirrorRecordMap = std::map<std::string, MirrorRecord>;

MirrorRecordMap readMirrorRecords(const fs::path &MirrorDirectory);
void writeMirrorRecords(const fs::path &MirrorDirectory,
                        const MirrorRecordMap &Records);

/// In nanoseconds since the epoch.
int64_t getModificationTime(const struct stat &Status);
/// Whether \p Path exists with the modification time in \p Record.
bool isUnmodified(const fs::path &Path, const MirrorRecord &Record);
/// Sets the permissions and the modification time of \p Path.
void setFileAttributes(const fs::path &Path, mode_t Mode,
                       int64_t ModificationTime);

} // namespace fire
