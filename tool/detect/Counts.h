// Compares the exact counters of two versions to identify the function whose
// work changed.
#pragma once

#include "detect/Verdict.h"

#include <cstdint>
#include <map>

namespace fire::detect {

enum Counter {
  Calls, ///< Non-recursive calls to the function.
  CallsMade,
  Allocations,
  Releases,
  Locks,
  CounterCount,
};

/// The counters of one run, keyed by function name.
using Counts = std::map<std::string, std::array<uint64_t, CounterCount>>;

struct CountChange {
  std::string Function;
  Counter Kind = Calls;
  uint64_t Before = 0, After = 0; ///< Medians.
};

const char *getCounterName(Counter Kind);

/// Returns first the functions whose work per call changed, highest score
/// first, then those whose `Calls` changed most, which their callers cause. A
/// change must exceed the counter's variation between runs.
std::vector<CountChange> compareCounts(std::span<const Counts> Old,
                                       std::span<const Counts> New);

/// Finds a total of allocations, unreleased blocks or locks that is constant
/// across the runs of each version, and differs between the versions by at
/// least the fraction \p Resolution and by at least 100.
std::optional<Diagnosis> compareTotals(std::span<const Counts> Old,
                                       std::span<const Counts> New,
                                       double Resolution);

} // namespace fire::detect
