// Compares a workload's output with that of its golden run.
#pragma once

#include "support/Pattern.h"

#include <vector>

namespace fire {

/// The differences that a comparison ignores.
struct OutputTolerance {
  std::vector<Pattern> IgnorePatterns; ///< Lines that match one are dropped.
  /// The maximum difference between corresponding numbers.
  double AbsoluteTolerance = 0, RelativeTolerance = 0;
};

/// Returns the first differing lines in diff format, or "" if there are none.
std::string compareText(std::string_view Golden, std::string_view Actual,
                        const OutputTolerance &Tolerance);

} // namespace fire
