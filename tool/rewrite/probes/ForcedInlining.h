// Finds the `always_inline` and `flatten` attributes that instrumented C++ can
// do without. Both make the compiler copy a function's guard and probes into
// every caller, which multiplies the compile time at each level of nesting.
#pragma once

#include "rewrite/ast/SyntaxTree.h"

namespace fire {

/// Records the regions of `#pragma GCC target`, which Clang ignores.
class TargetRegions {
public:
  /// \p Preprocessor has not started yet.
  explicit TargetRegions(clang::Preprocessor &Preprocessor);
  TargetRegions(const TargetRegions &) = delete;

  bool contains(clang::SourceLocation Location) const;

private:
  const clang::SourceManager &Manager;
  /// Each pragma in order, and whether a target is in effect after it.
  std::vector<std::pair<clang::SourceLocation, bool>> Transitions;
  std::vector<bool> OptionStack;
};

/// Adds the InliningAttributes of each function in \p Unit to the file
/// analyses.
void findInliningAttributes(SyntaxTree &Unit, const TargetRegions &Regions);

} // namespace fire
