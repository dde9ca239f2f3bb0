// The `patch` mutant: any diff, applied by git.
#pragma once

#include "faults/Site.h"

#include <map>

namespace fire {

/// The size limit of a diff, and of the header of a user-defined model.
constexpr size_t MaxPatchBytes = 64 << 20;

/// The new contents of each file below \p Root that \p Diff changes. A deleted
/// file is empty.
std::map<std::string, std::string> computePatchedFiles(const std::string &Diff,
                                                       const fs::path &Root);

/// The site of the `patch` mutant that \p Diff, or its reverse, describes.
/// \p Diff is relative to \p Root.
Site makePatchSite(const fs::path &Diff, bool IsReversed, const fs::path &Root);

/// Returns the Site::Name that makePatchSite assigns.
std::string getPatchName(const fs::path &Diff, bool IsReversed);

} // namespace fire
