// Runs the shards of a load as the tasks of a Slurm job array. Each task runs
// the user's command line with the job directory appended.
#pragma once

#include "campaign/SlurmArray.h"
#include "load/results/Results.h"

namespace fire {

inline constexpr const char *LoadTaskOption = "--slurm-job-directory";

/// Submits the tasks, waits for them, and merges their results.
load::Results runLoadOnSlurm(const SlurmRequest &Cluster,
                             const fs::path &ResultsDirectory);

/// Called by task \p TaskNumber. Waits until all \p TaskCount tasks are
/// running, and returns their common start time in nanoseconds since the Unix
/// epoch.
load::Nanos synchronizeStart(const fs::path &JobDirectory, unsigned TaskNumber,
                             unsigned TaskCount);

/// Returns the path of the JSON results of task \p TaskNumber.
fs::path getShardPath(const fs::path &JobDirectory, unsigned TaskNumber);

} // namespace fire
