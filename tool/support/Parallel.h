// A parallel loop over indices.
#pragma once

#include <functional>

namespace fire {

/// Calls \p Job for each index below \p Count, in ascending order, on at most
/// \p WorkerCount threads. Calls with the same WorkerIndex never overlap. After
/// an exception it starts no further call, and rethrows the exception.
void runParallel(
    size_t Count, size_t WorkerCount,
    const std::function<void(size_t Index, size_t WorkerIndex)> &Job);

} // namespace fire
