// Selects the entries of a source tree to mirror, so that a build in the mirror
// neither reuses the user's stale build artifacts nor writes to the user's
// tree.
#pragma once

#include "support/Files.h"
#include "support/SourceNames.h"

#include <map>

#include <sys/stat.h>

namespace fire {

struct TreeEntry {
  struct stat Status{};
  std::string LinkTarget; ///< For a symlink, its target in the mirror.
};

/// Returns the entries by relative path, so a directory precedes its contents.
/// \p Root must be canonical.
std::map<std::string, TreeEntry> scanTree(const fs::path &Root);

/// Whether a compiler, linker or archiver produced \p File.
bool isBuildArtifact(const fs::path &File);

/// Sets the modification time of \p File, if it exists, to near the epoch. A
/// build then regenerates it if it has a rule for it, and otherwise uses it.
void resetModificationTime(const fs::path &File);

/// Whether a build tool reads paths from the file.
bool isBuildScript(const fs::path &Name);

/// Replaces each path prefix \p OldDirectory in \p Text by \p NewDirectory,
/// which may be below \p OldDirectory.
std::string relocatePaths(std::string_view Text,
                          const std::string &OldDirectory,
                          const std::string &NewDirectory);

} // namespace fire
