// Gives a mirror a Git repository that answers as the project's does. It has
// copies of the references and the index, and borrows the objects, so no
// command in it can change the user's repository.
#pragma once

#include "support/Files.h"

#include <vector>

namespace fire {

/// Unsets the variables with which a Git hook selects the user's repository.
inline const std::vector<std::string> GitLocationVariables{
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
    "GIT_PREFIX"};

/// Stores the repository of \p Root, if it has one, in the metadata of
/// \p SnapshotDirectory.
void snapshotRepository(const fs::path &Root,
                        const fs::path &SnapshotDirectory);

/// The path of the project in its repository; empty at the top level.
fs::path getRepositoryPrefix(const fs::path &SnapshotDirectory);

/// Changes when installRepository would install another repository.
std::string getRepositoryVersion(const fs::path &SnapshotDirectory);

/// Installs the stored repository for \p MirrorDirectory, which must end with
/// the prefix. If \p RefreshesIndex is set, the index then has the mirror's
/// file times.
void installRepository(const fs::path &SnapshotDirectory,
                       const fs::path &MirrorDirectory, bool RefreshesIndex);

} // namespace fire
