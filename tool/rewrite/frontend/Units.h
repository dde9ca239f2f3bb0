// Parses all units in parallel, and reuses the cached results of those whose
// inputs are unchanged.
#pragma once

#include "compiler/Toolchain.h"
#include "rewrite/model/Analysis.h"

namespace fire {

struct ParsedUnits {
  std::vector<FileAnalysis> Analyses; ///< Deduplicated.
  std::vector<SkippedRegion> Failures;
  /// The triple of each unit that is built for a target without a runtime.
  std::map<std::string, std::string> ForeignTargets;
  /// The error of each compiler whose query failed.
  std::map<std::string, std::string> UnknownCompilers;
  size_t ParsedCount = 0;  ///< The number of units that were parsed.
  std::string PackedCache; ///< For the next run; empty if it is unchanged.
};

/// Throws if a marker is misspelt.
ParsedUnits parseUnits(const std::vector<CompileCommand> &Commands,
                       const ParseOptions &Options, const fs::path &CachePath,
                       ToolchainCache &Toolchains, unsigned JobCount);

} // namespace fire
