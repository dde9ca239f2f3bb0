// Runs tests with no fault under the access tracer. These runs are separate
// from the golden runs, as tracing changes timing and excludes debuggers.
#pragma once

#include "exec/Executor.h"
#include "suite/TestSuite.h"

namespace fire {

/// Traces test \p Index with the predecessors that it needs, and its `check`.
/// If \p MustPass is set, a failure makes the trace incomplete.
AccessTrace traceTest(Executor &TestExecutor, const TestSuite &Suite,
                      size_t Index, bool MustPass);

/// Returns the declared outputs of workload \p Index that already exist, and
/// that it does not read before it writes them.
std::vector<std::string> findLeftoverOutputs(Executor &TestExecutor,
                                             const TestSuite &Suite,
                                             size_t Index);

} // namespace fire
