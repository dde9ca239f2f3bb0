// Measures a metric's step response to a change in load (gain, overshoot and
// settling time) from noisy samples.
#pragma once

#include <cmath>
#include <span>

namespace fire::load {

/// The load is OldLevel from BaselineStart to RampStart, and NewLevel from
/// RampEnd to HoldEnd. Times are in seconds.
struct LoadChange {
  double BaselineStart, RampStart, RampEnd, HoldEnd;
  double OldLevel, NewLevel;
};

/// Values that cannot be determined are NaN.
struct StepResponse {
  enum class Verdict { TooShort, Settled, DidNotSettle };

  Verdict Outcome = Verdict::TooShort;
  /// The steady-state values.
  double InitialValue = NAN, FinalValue = NAN;
  /// The change in the metric per unit of change in load.
  double Gain = NAN;
  /// The maximum excursion past FinalValue, as a fraction of the step size.
  double Overshoot = NAN;
  /// Seconds from LoadChange::RampStart until the metric stays within Tolerance
  /// of FinalValue.
  double SettlingTime = NAN;
  double Tolerance = NAN;
};

/// \p Times are evenly spaced; \p Values may contain NaNs. The tolerance is
/// \p SettlingBand times the step size, or larger if the noise requires it.
StepResponse measureResponse(std::span<const double> Times,
                             std::span<const double> Values,
                             const LoadChange &Change,
                             double SettlingBand = 0.05);

const char *getVerdictName(StepResponse::Verdict Outcome);

} // namespace fire::load
