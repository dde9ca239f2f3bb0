// The sessions that `fire serve` records, as the server oracle uses them.
#pragma once

#include "oracle/Oracle.h"

namespace fire {

/// Adds the fault-free \p Run to the golden sessions of \p ServerTest.
void recordGoldenSession(SuiteTest &ServerTest, const RunResult &Run);

/// Returns the server's own profile in \p Run, which must have passed.
monitor::Profile getServerProfile(const RunResult &Run);

} // namespace fire
