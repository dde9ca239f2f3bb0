// Derives a test's resource limits from its usage in the golden runs.
#pragma once

#include "suite/TestSuite.h"

namespace fire {

/// Returns the limits for a golden run, for which no usage is known yet.
ResourceLimits getGoldenLimits(const SuiteTest &Test);

/// \p DormantUsage is the peak usage of the dormant runs, and \p CoverageUsage
/// that of the coverage run, in which all code takes its slow path. Nonzero
/// fields of \p UserLimits take precedence.
void setBudgets(SuiteTest &Test, const ResourceUsage &DormantUsage,
                const ResourceUsage &CoverageUsage,
                const ResourceLimits &UserLimits);

} // namespace fire
