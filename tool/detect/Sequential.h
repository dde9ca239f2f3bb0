// The default detector for stored runs. It adds the test runs one at a time,
// and stops as soon as their ranks among the baseline runs are significant.
#pragma once

#include "detect/Verdict.h"

namespace fire::detect {

inline constexpr double DefaultFalseAlarmRate = 0.05;

/// \p FalseAlarmRate bounds the probability of an alarm if \p Test has the same
/// distribution as \p Baseline.
Verdict detectSequentially(Runs Baseline, Runs Test,
                           double FalseAlarmRate = DefaultFalseAlarmRate);

/// Returns the most likely difference, for an alarm raised by another method.
Diagnosis diagnoseDifference(Runs Baseline, Runs Test);

} // namespace fire::detect
