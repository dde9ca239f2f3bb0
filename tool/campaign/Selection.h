// Selects the experiments to run: those on changed lines, a random sample, or
// one shard. The selection is deterministic across machines.
#pragma once

#include "config/Settings.h"
#include "support/Units.h"

namespace fire {

/// Inclusive ranges of line numbers.
using LineRanges = std::vector<std::pair<unsigned, unsigned>>;

struct Selection {
  std::string SinceReference, ShardText, MarginText;
  std::optional<uint64_t> SampleSize;
  /// For SinceReference, by file.
  std::map<std::string, LineRanges> ChangedLines;

  std::vector<Option> getOptions();
  /// Throws if an option is malformed, out of range or conflicts with another.
  void validateOptions() const;
  /// Sets ChangedLines to those changed since the merge base of HEAD and
  /// SinceReference, including uncommitted changes and untracked files.
  void findChangedLines(const fs::path &Root);
  bool isSampled() const { return SampleSize || !MarginText.empty(); }
};

/// One fault against one test suite.
struct PlannedExperiment {
  std::string Id;
  const Fault *TargetFault = nullptr;
  size_t SuiteIndex = 0;
};

/// Returns the cross product of \p Faults and \p Workloads, where the workload
/// name "" denotes the tests.
std::vector<PlannedExperiment>
planExperiments(const std::vector<Fault> &Faults,
                const std::vector<std::string> &Workloads);

/// Keeps the faults on Filter.ChangedLines.
void filterChangedFaults(std::vector<Fault> &Faults, const Selection &Filter);

/// Any prefix of the result is a simple random sample.
void shuffleExperiments(std::vector<PlannedExperiment> &Experiments,
                        uint64_t Seed);

/// Applies the sample size and the shard.
void applySelection(std::vector<PlannedExperiment> &Experiments,
                    const Selection &Filter, uint64_t Seed);

} // namespace fire
