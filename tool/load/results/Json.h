// Serializes load results as JSON. The output contains the raw runs as well as
// their summaries, so that it can be parsed and merged.
#pragma once

#include "load/results/Results.h"
#include "support/Files.h"

namespace fire::load {

struct TraceStatistics;

std::string toJson(const Results &LoadResults,
                   const std::vector<Summary> &Summaries);

/// Merges the shards, replications and targets of one plan.
Results mergeResults(const std::vector<std::string> &Files);

/// The first trace is the original.
std::string toJson(const std::vector<TraceStatistics> &Traces);

} // namespace fire::load
