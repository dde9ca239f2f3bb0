// Serialises the charts of one experiment for the HTML report's script.
#pragma once

#include "results/Results.h"

namespace fire {

/// Returns JSON with `load`, the charts of a server's client-side statistics;
/// `resources`, those of the profiles; and `tree`, the DAMICORE clustering of
/// the runs, or null.
std::string plotTimeline(const Verdict &Verdict);

} // namespace fire
