// Generates the text around the plain and instrumented copies of a clone
// region.
#pragma once

#include "rewrite/model/Analysis.h"

namespace fire {

/// The name prefixes of the two copies of a C function.
inline constexpr const char *PlainPrefix = "__fire_plain_";
inline constexpr const char *ProbedPrefix = "__fire_probed_";

struct CloneWrapper {
  std::string Prefix;    ///< Before the plain copy.
  std::string Separator; ///< Before the instrumented copy.
  std::string Suffix;
};

/// \p GuardCondition is the expression that tests the function's guard.
CloneWrapper formatCloneWrapper(const CloneRegion &Region,
                                const Outline &OutlineInfo,
                                const std::string &GuardCondition);

/// Returns \p Lines wrapped in an include guard named \p Macro.
std::string formatIncludeGuard(const std::string &Macro,
                               const std::string &Lines = "");

/// Returns the declarations that must precede a C function with outlined
/// copies.
std::string formatDeclarations(const Outline &OutlineInfo);

/// Returns the text that precedes calls to a helper's plain copy. If a build
/// skips the helper's preprocessor branch, it redirects them to the original
/// name.
std::string formatHelperFallback(const Outline &Helper);

} // namespace fire
