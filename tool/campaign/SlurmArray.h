// Runs any sharded command as a Slurm job array.
#pragma once

#include "support/Error.h"
#include "support/Files.h"

#include <vector>

namespace fire {

struct SlurmRequest {
  unsigned TaskCount = 0;
  std::vector<std::string> Arguments; ///< For sbatch.
};

/// Runs the shell command \p Command as each task of a job array and waits for
/// all tasks. The command must call runAsSlurmTask().
void runSlurmArray(const fs::path &Directory, const SlurmRequest &Cluster,
                   const std::string &Command);

/// Calls \p Callback with the task number and records the exit status in
/// \p Directory.
ExitCode runAsSlurmTask(const fs::path &Directory,
                        const std::function<void(unsigned)> &Callback);

} // namespace fire
