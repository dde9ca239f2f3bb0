#include "campaign/Slurm.h"

#include "build/Snapshot.h"
#include "campaign/ProgressBar.h"
#include "exec/Supervisor.h"
#include "golden/SandboxPool.h"
#include "results/Merge.h"
#include "support/Process.h"
#include "support/Serialization.h"
#include "support/Text.h"

#include <atomic>
#include <csignal>
#include <fmt/format.h>
#include <set>
#include <thread>

using namespace std::chrono_literals;

namespace fire {
namespace {

constexpr unsigned MaxSubmissions = 4;

/// The input of every task.
struct TaskSpec {
  std::string Options;
  Selection Filter;
  bool DisableShortcuts = false;
  unsigned TaskCount = 0, Jobs = 0;
  BuildResult Build;
};

/// Tasks report status through small files, because an SQLite database cannot
/// be read from another machine while it is written. \p Extension is "log",
/// "progress" or "end".
fs::path getStatusFilePath(const fs::path &Directory, unsigned Task,
                           const char *Extension) {
  return Directory / fmt::format("{}.{}", Task, Extension);
}

std::atomic<bool> IsInterrupted;

/// The job array and its resubmissions, which share one job name.
class JobArray {
public:
  JobArray(fs::path JobDirectory, const SlurmRequest &Cluster,
           unsigned CoreCount, std::string Command)
      : Directory(std::move(JobDirectory)), Cluster(Cluster),
        CoreCount(CoreCount), Command(std::move(Command)),
        Name("fire-" + makeId(Directory.string())) {}

  /// Also cancels the tasks of an earlier `fire` process that was killed.
  void cancelTasks() const {
    runCommand({"scancel", "--me", "--name=" + Name});
    for (int Attempt = 0;
         Attempt < 600 &&
         !getQueuedTasks().value_or(std::set<unsigned>()).empty();
         ++Attempt)
      std::this_thread::sleep_for(200ms);
  }

  /// \p ExpectedCount is the approximate experiment count; 0 disables the
  /// progress bar.
  void runTasks(size_t ExpectedCount);

private:
  void superviseTasks(size_t ExpectedCount);
  ProcessResult runCommand(std::vector<std::string> Arguments) const {
    return runProcess(
        {.Args = std::move(Arguments), .WorkingDirectory = Directory});
  }
  std::optional<std::set<unsigned>> getQueuedTasks() const;
  void submitTasks(const std::vector<unsigned> &Tasks) const;
  bool hasEnded(unsigned Task) const;
  void showProgress(ProgressBar &Indicator, size_t ExpectedCount) const;

  fs::path Directory;
  const SlurmRequest &Cluster;
  unsigned CoreCount;
  std::string Command, Name;
};

/// Returns nullopt if the Slurm controller does not respond.
std::optional<std::set<unsigned>> JobArray::getQueuedTasks() const {
  ProcessResult Result = runCommand({"squeue", "--me", "--noheader", "--array",
                                     "--format=%K", "--name=" + Name});
  if (!Result.isSuccess())
    return {};
  std::set<unsigned> Tasks;
  for (const std::string &Line : splitList(Result.Output, '\n'))
    Tasks.insert(strtoul(Line.c_str(), nullptr, 10));
  return Tasks;
}

void JobArray::submitTasks(const std::vector<unsigned> &Tasks) const {
  std::vector<std::string> Arguments{"sbatch"};
  if (CoreCount)
    Arguments.push_back(fmt::format("--cpus-per-task={}", CoreCount));
  Arguments.insert(Arguments.end(), Cluster.Arguments.begin(),
                   Cluster.Arguments.end());
  Arguments.insert(
      Arguments.end(),
      {"--job-name=" + Name, fmt::format("--array={}", fmt::join(Tasks, ",")),
       "--output=%a.log", "--open-mode=append", "--wrap=" + Command});
  if (ProcessResult Result = runCommand(Arguments); !Result.isSuccess())
    throwError("sbatch rejected the job: {}",
               trimWhitespace(Result.ErrorOutput));
}

/// Throws if \p Task failed with an error that a resubmission would repeat.
bool JobArray::hasEnded(unsigned Task) const {
  std::string EndStatus =
      readFileOrEmpty(getStatusFilePath(Directory, Task, "end"));
  if (!EndStatus.empty() && EndStatus[0] != '0')
    throw Error(fmt::format("Slurm task {}: {}", Task, EndStatus.substr(1)),
                ExitCode(EndStatus[0] - '0'));
  return !EndStatus.empty();
}

void JobArray::showProgress(ProgressBar &Indicator,
                            size_t ExpectedCount) const {
  size_t CompletedCount = 0, TotalCount = 0, CaughtCount = 0;
  for (unsigned Task = 1; Task <= Cluster.TaskCount; ++Task) {
    size_t TaskCounts[] = {0, ExpectedCount / Cluster.TaskCount + 1, 0};
    sscanf(
        readFileOrEmpty(getStatusFilePath(Directory, Task, "progress")).c_str(),
        "%zu %zu %zu", TaskCounts, TaskCounts + 1, TaskCounts + 2);
    CompletedCount += TaskCounts[0];
    TotalCount += TaskCounts[1];
    CaughtCount += TaskCounts[2];
  }
  Indicator.setCounts(CompletedCount, TotalCount, CaughtCount);
}

/// Submits each task, and resubmits any that leaves the queue without writing
/// its "end" file.
void JobArray::superviseTasks(size_t ExpectedCount) {
  std::vector<unsigned> Submissions(Cluster.TaskCount + 1);
  ProgressBar Indicator(ExpectedCount);
  for (auto PollInterval = 250ms; !IsInterrupted;
       PollInterval = std::min(PollInterval + 25ms, 10'000ms)) {
    // Read the queue first: a task that is not in it has already written its
    // "end" file, or never will.
    std::optional<std::set<unsigned>> QueuedTasks = getQueuedTasks();
    std::vector<unsigned> LostTasks;
    unsigned FinishedCount = 0;
    for (unsigned Task = 1; Task <= Cluster.TaskCount; ++Task) {
      if (hasEnded(Task))
        ++FinishedCount;
      else if (!Submissions[Task] ||
               (QueuedTasks && !QueuedTasks->contains(Task)))
        LostTasks.push_back(Task);
    }
    if (FinishedCount == Cluster.TaskCount)
      return;
    for (unsigned Task : LostTasks) {
      if (Submissions[Task] == MaxSubmissions)
        throw Error(
            fmt::format("Slurm task {} was lost {} times. Its log ends:\n{}",
                        Task, MaxSubmissions,
                        getLastLines(readFileOrEmpty(getStatusFilePath(
                                         Directory, Task, "log")),
                                     20)),
            ExitCode::BadTarget);
      if (Submissions[Task]++)
        fmt::print(stderr, "fire: task {} was lost; submitting it again\n",
                   Task);
    }
    if (!LostTasks.empty())
      submitTasks(LostTasks);
    if (ExpectedCount)
      showProgress(Indicator, ExpectedCount);
    for (auto Elapsed = 0ms; Elapsed < PollInterval && !IsInterrupted;
         Elapsed += 50ms)
      std::this_thread::sleep_for(50ms);
  }
}

void JobArray::runTasks(size_t ExpectedCount) {
  fmt::print(stderr, "fire: submitting {} tasks; their logs are in {}\n",
             Cluster.TaskCount, escapeUnprintable(Directory.string()));
  auto PreviousHandler = signal(SIGINT, [](int) { IsInterrupted = true; });
  try {
    superviseTasks(ExpectedCount);
  } catch (...) {
    cancelTasks();
    throw;
  }
  signal(SIGINT, PreviousHandler);
  if (IsInterrupted) {
    cancelTasks();
    raise(SIGINT);
  }
}

/// Builds the project and writes the TaskSpec. Returns the approximate
/// experiment count.
size_t prepareTasks(const Settings &Config, const RunRequest &Request,
                    unsigned TaskCount, const fs::path &Directory) {
  updateSnapshot(Config.Build);
  BuildResult ProjectBuild = buildInstrumented(Config.Build);
  size_t Count =
      selectFaults(Config, ProjectBuild.Sites, Request.Filter).size() *
      findTestSuites(Config, ProjectBuild).size();
  TaskSpec Spec{Config.Options.serializeOptions(),
                Request.Filter,
                Request.DisableShortcuts,
                TaskCount,
                Config.Options.Jobs,
                std::move(ProjectBuild)};
  writeFile(Directory / "task-spec", serializeValue(Spec));
  for (unsigned Task = 1; Task <= TaskCount; ++Task) {
    for (const char *Extension : {"log", "progress", "end"})
      fs::remove(getStatusFilePath(Directory, Task, Extension));
    // IsFresh is not passed to the task, because a resubmitted task must resume
    // from its stored results.
    for (const char *Suffix : {"", "-wal", "-shm"})
      if (Request.IsFresh)
        fs::remove(Directory / std::to_string(Task) /
                   fmt::format("results.db{}", Suffix));
  }
  return std::min<uint64_t>(Count, Request.Filter.SampleSize.value_or(Count));
}

void runShard(const fs::path &Directory, unsigned Task) {
  auto Spec = deserializeValue<TaskSpec>(readFile(Directory / "task-spec"));
  const char *CoreCountText = getenv("SLURM_CPUS_ON_NODE");
  CampaignOptions Options{
      .ResultsDirectory = Directory / std::to_string(Task),
      .Jobs = Spec.Jobs || !CoreCountText
                  ? Spec.Jobs
                  : unsigned(strtoul(CoreCountText, nullptr, 10))};
  Options.deserializeOptions(Spec.Options);
  RunRequest Request{.Filter = Spec.Filter,
                     .DisableShortcuts = Spec.DisableShortcuts};
  Request.Filter.ShardText = fmt::format("{}/{}", Task, Spec.TaskCount);
  std::chrono::steady_clock::time_point LastReportTime;
  Request.ProgressCallback = [&](size_t CompletedCount, size_t TotalCount,
                                 size_t CaughtCount) {
    if (auto CurrentTime = std::chrono::steady_clock::now();
        CurrentTime > LastReportTime + 1s || CompletedCount == TotalCount) {
      LastReportTime = CurrentTime;
      writeFile(
          getStatusFilePath(Directory, Task, "progress"),
          fmt::format("{} {} {}", CompletedCount, TotalCount, CaughtCount));
    }
  };
  Settings Config = readSettings(Options);
  Config.Build.SnapshotDirectory = Spec.Build.Layout.SnapshotDirectory;
  runCampaign(Config, Request, std::move(Spec.Build));
}

} // namespace

Results runOnSlurm(const Settings &Config, const RunRequest &Request,
                   const SlurmRequest &Cluster) {
  if (!Request.Filter.ShardText.empty() || !Request.Filter.MarginText.empty())
    throwError("--slurm cannot be combined with --shard or --margin");
  Store ResultStore = beginRun(Config);
  fs::path Directory = Config.Build.ResultsDirectory / "slurm";
  fs::create_directories(Directory);
  JobArray Array(
      Directory, Cluster, Config.Options.Jobs,
      fmt::format(
          "exec {} {} {}",
          quoteShellArgument((getInstallPrefix() / "bin/fire").string()),
          SlurmTaskArgument, quoteShellArgument(Directory.string())));
  Array.cancelTasks();
  size_t ExpectedCount =
      prepareTasks(Config, Request, Cluster.TaskCount, Directory);
  Array.runTasks(ExpectedCount);
  std::vector<std::string> Shards;
  for (unsigned Task = 1; Task <= Cluster.TaskCount; ++Task)
    Shards.push_back(Directory / std::to_string(Task));
  mergeShards(Shards, ResultStore);
  return ResultStore.loadResults(false);
}

void runSlurmArray(const fs::path &Directory, const SlurmRequest &Cluster,
                   const std::string &Command) {
  JobArray(Directory, Cluster, 0, Command).runTasks(0);
}

ExitCode runSlurmTask(const fs::path &Directory) {
  return runAsSlurmTask(Directory,
                        [&](unsigned Task) { runShard(Directory, Task); });
}

ExitCode runAsSlurmTask(const fs::path &Directory,
                        const std::function<void(unsigned)> &Callback) {
  const char *TaskIdText = getenv("SLURM_ARRAY_TASK_ID");
  if (!TaskIdText)
    throwError("SLURM_ARRAY_TASK_ID is not set; this option is for the tasks "
               "that --slurm starts");
  unsigned Task = strtoul(TaskIdText, nullptr, 10);
  try {
    Callback(Task);
  } catch (const Error &Exception) {
    writeFile(getStatusFilePath(Directory, Task, "end"),
              fmt::format("{}{}", int(Exception.Status), Exception.what()));
    throw;
  }
  writeFile(getStatusFilePath(Directory, Task, "end"), "0");
  return ExitCode::Success;
}

} // namespace fire
