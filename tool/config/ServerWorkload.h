// Reads a workload that is a server under load.
#pragma once

#include "config/Settings.h"

namespace fire {

/// Configures \p WorkloadSpec to run `fire serve`.
void readServerWorkload(const Yaml &Entry, const fs::path &Root,
                        Workload &WorkloadSpec);

} // namespace fire
