// Classifies how a command terminated. The other oracles start from this.
#pragma once

#include "oracle/Oracle.h"

namespace fire {

Verdict classifyTermination(const SuiteTest &Test, const RunResult &Result);

/// Returns the end of \p Text, as much as a verdict stores.
std::string truncateToTail(std::string_view Text);

} // namespace fire
