// Generates variants: the original source with one mutant applied.
#pragma once

#include "faults/Site.h"

#include <map>

namespace fire {

/// The new contents of each file below \p Root that the mutant changes.
std::map<std::string, std::string> computeVariantFiles(const Site &Mutant,
                                                       const fs::path &Root);

/// Formats \p Edits of \p File, which contains \p Text, as a diff for `git
/// apply`.
std::string formatVariantDiff(const std::string &File, std::string_view Text,
                              const std::vector<Edit> &Edits);

/// Returns \p Text with the sorted \p Edits applied. \p Text starts at \p
/// Offset in its file.
std::string applyEdits(std::string_view Text, const std::vector<Edit> &Edits,
                       unsigned Offset = 0);

} // namespace fire
