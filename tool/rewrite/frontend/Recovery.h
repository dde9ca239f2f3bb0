// Parses a unit with the real compiler's macros, and recovers as much as it can
// where that selects code that Clang cannot parse.
#pragma once

#include "rewrite/frontend/Parse.h"

#include <functional>

namespace fire {

/// \p Parse makes one attempt at the unit. Errors are listed only for the files
/// that \p Options select.
UnitAnalysis
parseWithRecovery(const std::function<ParseResult(const ParseAttempt &)> &Parse,
                  const ParseOptions &Options);

} // namespace fire
