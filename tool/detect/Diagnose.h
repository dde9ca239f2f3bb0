// Diagnoses an anomaly: the feature that changed, the size and onset of the
// change, and the likely kind of defect.
#pragma once

#include "detect/Features.h"

namespace fire::detect {

/// \p EValues holds, for each of \p Features, the e-value that it has changed.
Diagnosis diagnoseAnomaly(Runs Baseline, Runs Test,
                          const std::vector<Feature> &Features,
                          const std::vector<double> &EValues);

} // namespace fire::detect
