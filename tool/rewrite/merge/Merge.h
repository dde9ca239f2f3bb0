// Merges the analyses of each file into one set of sites, and assigns their
// ids.
#pragma once

#include "rewrite/model/Analysis.h"

namespace fire {

/// An occurrence is kept only if it is identical in every analysis that
/// compiles its text.
ProgramAnalysis mergeAnalyses(std::vector<FileAnalysis> Analyses,
                              const fs::path &Root);

} // namespace fire
