// Runs Clang on one command, and returns the analysis as plain values.
#pragma once

#include "rewrite/frontend/ClangDriver.h"

namespace fire {

struct ParseAttempt {
  /// Whether the project's files get the real compiler's macros, or Clang's.
  bool UsesCompilerMacros = true;
  /// If set, the unit is precompiled into this file, and not analysed.
  fs::path ModuleOutput;
};

struct ParseResult {
  /// With a ParseError, it contains only the inactive preprocessor branches.
  UnitAnalysis Analysis;
  /// The first error of each function that has one. Where the error cannot
  /// affect other code, only that function is missing from Analysis.
  std::vector<SkippedRegion> FunctionErrors;
  /// The first imported module that Clang had no precompiled file for.
  std::string MissingModule;
  /// Whether no other attempt can succeed, as when a header is missing.
  bool IsFatal = false;
};

/// Thread-safe.
ParseResult parseOnce(const ClangCommand &Command, const ParseOptions &Options,
                      const ParseAttempt &Attempt, ToolchainCache &Toolchains);

} // namespace fire
