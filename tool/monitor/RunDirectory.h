// Reads a directory of recorded runs: one CSV file per run, or one subdirectory
// of such files per workload.
#pragma once

#include "monitor/Csv.h"
#include "support/Files.h"

namespace fire::monitor {

/// The runs of one workload, in the natural order of their files.
struct RunSet {
  std::string Workload;
  std::vector<fs::path> Files;
  std::vector<Profile> Runs;
};

/// Orders "2.csv" before "10.csv".
bool isNaturallyLess(const fs::path &A, const fs::path &B);

/// Returns the CSV files directly in \p Directory, in natural order.
std::vector<fs::path> listRunFiles(const fs::path &Directory);

/// If \p Directory contains the runs directly, returns one set with no workload
/// name. Every set has runs, and all runs have the same columns.
std::vector<RunSet> readRuns(const fs::path &Directory,
                             const CsvLayout &Layout);

/// Throws unless the first runs of the two sets have the same columns.
void requireSameColumns(const RunSet &A, const RunSet &B);

} // namespace fire::monitor
