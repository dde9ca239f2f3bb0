// Converts SIGINT and SIGTERM into a request to stop.
#pragma once

#include <atomic>

namespace fire {

/// Installs a handler so that the first SIGINT or SIGTERM sets the returned
/// flag instead of terminating the process.
const std::atomic<bool> &installStopHandler();

} // namespace fire
