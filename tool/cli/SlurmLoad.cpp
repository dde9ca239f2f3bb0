#include "cli/SlurmLoad.h"

#include "exec/Supervisor.h"
#include "load/results/Json.h"
#include "mirror/SourceMirror.h"
#include "support/Text.h"

#include <thread>

using namespace std::chrono_literals;

namespace fire {

fs::path getShardPath(const fs::path &JobDirectory, unsigned TaskNumber) {
  return JobDirectory / fmt::format("{}.json", TaskNumber);
}

load::Results runLoadOnSlurm(const SlurmRequest &Cluster,
                             const fs::path &ResultsDirectory) {
  claimDirectory(ResultsDirectory);
  std::string JobDirectory = fs::absolute(ResultsDirectory / "load-XXXXXX");
  if (!mkdtemp(JobDirectory.data()))
    throwSystemError("create the job directory " + JobDirectory);
  std::string Command = fmt::format(
      "cd {} && exec {}", quoteShellArgument(fs::current_path().string()),
      quoteShellArgument((getInstallPrefix() / "bin/fire").string()));
  const std::string CommandLine = readFile("/proc/self/cmdline");
  for (size_t Offset = 0;
       (Offset = CommandLine.find('\0', Offset) + 1) < CommandLine.size();)
    Command += ' ' + quoteShellArgument(CommandLine.c_str() + Offset);
  runSlurmArray(JobDirectory, Cluster,
                fmt::format("{} {} {}", Command, LoadTaskOption,
                            quoteShellArgument(JobDirectory)));
  std::vector<std::string> ShardPaths;
  for (unsigned TaskNumber = 1; TaskNumber <= Cluster.TaskCount; ++TaskNumber)
    ShardPaths.push_back(getShardPath(JobDirectory, TaskNumber));
  return load::mergeResults(ShardPaths);
}

load::Nanos synchronizeStart(const fs::path &JobDirectory, unsigned TaskNumber,
                             unsigned TaskCount) {
  using Clock = std::chrono::system_clock;
  // The time allowed for the last task's .ready file to become visible on the
  // other nodes.
  constexpr std::chrono::nanoseconds PropagationMargin = 5s;
  auto GetReadyPath = [&](unsigned Number) {
    return JobDirectory / fmt::format("{}.ready", Number);
  };
  if (fs::exists(GetReadyPath(TaskNumber)))
    throw Error("Slurm restarted this task, but all shards of a load must "
                "start together",
                ExitCode::GateFailed);
  Clock::time_point ArrivalTime = Clock::now();
  writeFile(GetReadyPath(TaskNumber),
            std::to_string(ArrivalTime.time_since_epoch() / 1ns));
  load::Nanos LatestArrival = 0;
  for (unsigned PeerTask = 1; PeerTask <= TaskCount; ++PeerTask) {
    std::string Timestamp;
    while ((Timestamp = readFileOrEmpty(GetReadyPath(PeerTask))).empty()) {
      if (Clock::now() > ArrivalTime + 10min)
        throwError("task {} has not started 10 minutes after this one; all "
                   "tasks must run concurrently, so reduce --slurm",
                   PeerTask);
      std::this_thread::sleep_for(100ms);
    }
    LatestArrival = std::max<load::Nanos>(LatestArrival, std::stoll(Timestamp));
  }
  return LatestArrival + PropagationMargin.count();
}

} // namespace fire
