// Reads a fault model's parameters from a rule, validates them against a site's
// type, and expands them into one setting per fault.
#pragma once

#include "core/Model.h"
#include "faults/Rules.h"

namespace fire {

struct ModelSetting {
  FireNumber Parameters[2] = {};
  std::string Description; ///< In the notation of FaultId.h.
};

/// Rejects a missing or malformed parameter of any of the rule's models.
void checkParameters(const Rule &FaultRule);

/// Returns the settings of \p Model that are valid for \p FaultSite. If there
/// are none, sets \p MismatchReason. \p Call describes a call site.
std::vector<ModelSetting> computeModelSettings(const Rule &FaultRule,
                                               const FireModel &Model,
                                               const Site &FaultSite,
                                               const CallInfo *Call,
                                               std::string &MismatchReason);

} // namespace fire
