// Tabulates a campaign's profile verdicts: one row per fault or control, one
// column per workload, and in each cell the verdict and its run count.
#pragma once

#include "results/Results.h"

namespace fire {

struct ProfileTable {
  struct Row {
    /// Any experiment of the row's fault; null for a control.
    const Experiment *Fault = nullptr;
    std::string Name;
    /// One for each workload; null where there was no experiment.
    std::vector<const Verdict *> Cells;
  };

  std::vector<std::string> Workloads;
  /// The controls, then each fault that was profiled on any workload.
  std::vector<Row> Rows;
};

/// The table points into \p Results.
ProfileTable tabulateProfiles(const Results &Results);

/// Such as "anomaly (3)", "clean (12)", "undecided (100)" or "hang".
std::string describeCell(const Verdict *Cell);

/// Returns the table as text, with a warning for each control that was not
/// clean. Empty if nothing was profiled.
std::string formatProfiles(const Results &Results);

/// Returns a warning for each control that was not clean.
std::vector<std::string> getControlWarnings(const Results &Results);

} // namespace fire
