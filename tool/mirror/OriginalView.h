// Switches a built mirror between its rewritten and its original sources. Tests
// and debuggers read the originals. Both have the same modification time, so a
// build system sees no change.
#pragma once

#include "support/Files.h"

namespace fire {

/// Puts the files of \p Root at the replaced paths of \p MirrorDirectory. The
/// replacements move to its metadata directory, where tool/cc/Redirect.c finds
/// them.
void hideReplacements(const fs::path &Root, const fs::path &MirrorDirectory);

/// Undoes hideReplacements, also one that was interrupted.
void restoreReplacements(const fs::path &MirrorDirectory);

} // namespace fire
