// Classifies the experiments that need action, and ranks their functions. Every
// report format that lists findings uses this classification.
#pragma once

#include "results/Results.h"

namespace fire {

struct Concern {
  const char *Name;  ///< Such as "surviving-mutant".
  const char *Label; ///< For a single experiment.
  const char *Title; ///< For a list of experiments.
  const char *Advice;
  unsigned Weight; ///< Added to a function's rank once per affected line.
  /// False if the concern is informational: the campaign did catch the fault.
  bool IsFailure;
};

/// In descending order of severity.
extern const std::array<Concern, 6> Concerns;

/// Returns one element per experiment; null if it needs no action.
std::vector<const Concern *> findConcerns(const Results &Results);

/// The indices of one function's experiments that have a concern, most severe
/// first.
using Hotspot = std::vector<size_t>;

/// Sorts the functions by the sum of their lines' weights, descending.
std::vector<Hotspot>
rankFunctions(const Results &Results,
              const std::vector<const Concern *> &ExperimentConcerns);

} // namespace fire
