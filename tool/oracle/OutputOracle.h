// The outputs by which a workload is compared with its golden run.
#pragma once

#include "oracle/Oracle.h"

namespace fire {

/// Returns stdout, stderr, then the workload's files.
std::vector<std::optional<std::string>>
getObservedOutputs(const SuiteTest &Test, const RunResult &Result);

} // namespace fire
