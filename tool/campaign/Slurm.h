// Distributes a campaign over a Slurm cluster that shares the results
// directory: one build, a job array with one shard per task, then a merge.
#pragma once

#include "campaign/Campaign.h"
#include "campaign/SlurmArray.h"

namespace fire {

Results runOnSlurm(const Settings &Config, const RunRequest &Request,
                   const SlurmRequest &Cluster);

/// The first argument of `fire` in a task. The second is the job directory that
/// runOnSlurm() created.
inline constexpr std::string_view SlurmTaskArgument = "--slurm-task";
ExitCode runSlurmTask(const fs::path &Directory);

} // namespace fire
