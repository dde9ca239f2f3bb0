// Parses the trigger keys of a rule, which select the hits that inject.
#pragma once

#include "faults/Rules.h"

namespace fire {

std::vector<std::string> getTriggerKeys();

/// Fills in the trigger, caller, sweep and seed of \p FaultRule from its
/// source.
void readTrigger(Rule &FaultRule);

/// Whether the trigger is true at every hit.
bool isUnconditional(const FireTrigger &Trigger);

} // namespace fire
