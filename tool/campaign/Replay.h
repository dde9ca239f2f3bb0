// Reruns a stored experiment (`fire replay`).
#pragma once

#include "results/Store.h"

namespace fire {

struct ReplayRequest {
  std::string Id, ResultsDirectory = ".fire";
  bool UseDebugger = false;
  std::vector<std::string> DebuggerArguments;
};

/// Prints the new verdict and the program's output. The store is not changed.
void replayExperiments(const ReplayRequest &Request);

} // namespace fire
