// Runs two versions in pairs, each in random order, until there is a verdict.
// Background load then affects both versions equally.
#pragma once

#include "detect/Sequential.h"

#include <chrono>
#include <cstdint>
#include <functional>

namespace fire::detect {

struct Version {
  /// Executes one run. Throw to end the comparison early.
  std::function<Profile()> Execute;
  /// The runs so far. If the old version starts with runs from earlier
  /// comparisons, a large change is detected after fewer pairs.
  std::vector<Profile> Profiles;
};

struct ComparisonOptions {
  double FalseAlarmRate = DefaultFalseAlarmRate;
  /// The versions are equivalent once a CPU time change of this fraction, and a
  /// run time change of four times this fraction, are ruled out.
  double Resolution = 0.05;
  /// At either limit the verdict is "undecided".
  size_t MaxPairs = 500;
  std::chrono::nanoseconds Timeout = std::chrono::minutes(30);
  uint64_t Seed = 0;
};

Verdict compareVersions(Version &Old, Version &New,
                        const ComparisonOptions &Options);

} // namespace fire::detect
