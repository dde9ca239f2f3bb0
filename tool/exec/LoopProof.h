// Proves that a run cannot end, so that a hang need not wait for its timeout.
#pragma once

#include "exec/ProcessTreeSample.h"

namespace fire {

/// Single-steps the only running thread of \p Sample. Returns true if its
/// registers and memory return to an earlier state, with no input in between.
/// The shared mapping of \p ControlFilePath holds only counters.
bool provesEndlessLoop(const ProcessTreeSample &Sample,
                       const std::string &ControlFilePath);

} // namespace fire
