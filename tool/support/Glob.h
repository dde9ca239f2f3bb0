// Matches relative paths against globs.
#pragma once

#include <string>

namespace fire {

/// Whether \p Glob matches \p File or one of its parent directories. `*` also
/// matches a slash, and `**/` also matches zero directories.
bool matchesPath(std::string Glob, const std::string &File);

} // namespace fire
