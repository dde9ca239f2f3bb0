// Determines which entries of a directory can affect Make or CMake. Make lists
// every directory that it searches, so most of the names have no effect.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fire {

/// Appends one glob for each path component in the `$(wildcard)` calls or the
/// `file(GLOB)` commands of \p Script. A variable becomes `*`. A glob that
/// matches only directories ends with a slash.
void appendWildcards(std::string_view Script, std::vector<std::string> &Globs);

/// Whether an entry matches one of \p Globs, or is a source file, which
/// implicit rules and aux_source_directory can find.
bool matchesWildcards(const std::vector<std::string> &Globs,
                      const std::string &Name, bool IsDirectory);

} // namespace fire
