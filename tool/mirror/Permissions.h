// Determines who can read a project's sources.
#pragma once

#include "support/Files.h"

namespace fire {

/// Returns all permissions for each class of users that can read every source
/// below \p Root, and none for the others. \p SnapshotDirectory is a copy of
/// it.
fs::perms getSourceReaders(const fs::path &Root,
                           const fs::path &SnapshotDirectory);

} // namespace fire
