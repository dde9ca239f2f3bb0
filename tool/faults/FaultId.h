// Computes the ids of faults. Stored results and users' scripts refer to them,
// so the text that they hash is a frozen notation and must never be reworded.
#pragma once

#include "faults/Rules.h"

namespace fire {

/// Such as " bit 3".
std::string formatParameterNotation(std::string_view Name,
                                    std::string_view Value);

/// Such as ", stored, every 2 hits"; empty for a permanent fault. It omits
/// the hit of a sweep.
std::string formatTriggerNotation(const Rule &FaultRule);

/// \p Parameters is the notation of the model's parameters. A permanent mutant
/// has the id of its site.
std::string computeFaultId(const Site &FaultSite, const std::string &Model,
                           const std::string &Parameters, const Rule &FaultRule,
                           uint64_t Seed);

std::string computeSweepStepId(const std::string &SweepId, uint64_t Hit);

} // namespace fire
