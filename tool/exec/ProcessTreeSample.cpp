#include "exec/ProcessTreeSample.h"

#include "exec/Supervisor.h"
#include "support/ProcFile.h"
#include "support/Text.h"

#include <algorithm>
#include <cinttypes>
#include <csignal>
#include <fmt/core.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace fire {
namespace {

ProcessStat readProcessStat(const std::string &ProcDirectory) {
  return parseProcessStat(ProcFile(ProcDirectory + "/stat").readText());
}

std::string getProcDirectory(pid_t ProcessId) {
  return fmt::format("/proc/{}", ProcessId);
}

std::vector<std::string> listThreadDirectories(pid_t ProcessId,
                                               unsigned ThreadCount) {
  if (ThreadCount <= 1)
    return {fmt::format("/proc/{0}/task/{0}", ProcessId)};
  std::vector<std::string> Directories;
  for (int ThreadId :
       ProcFile(getProcDirectory(ProcessId) + "/task").listEntries())
    Directories.push_back(fmt::format("/proc/{}/task/{}", ProcessId, ThreadId));
  return Directories;
}

void addChildren(const std::string &ThreadDirectory,
                 std::vector<pid_t> &ProcessIds) {
  ProcFile(ThreadDirectory + "/children").readNumberList(ProcessIds);
}

bool isBlockedIndefinitely(const std::string &ThreadDirectory) {
  long SyscallNumber = -1;
  uint64_t Arguments[4] = {};
  sscanf(readFileOrEmpty(ThreadDirectory + "/syscall").c_str(),
         "%ld %" SCNx64 " %" SCNx64 " %" SCNx64 " %" SCNx64, &SyscallNumber,
         Arguments, Arguments + 1, Arguments + 2, Arguments + 3);
  std::error_code IgnoredError;
  switch (SyscallNumber) {
  case SYS_futex:
    return !Arguments[3];
  case SYS_read:
    return fs::read_symlink(
               fmt::format("{}/fd/{}", ThreadDirectory, int(Arguments[0])),
               IgnoredError)
        .string()
        .starts_with("pipe:");
#ifdef SYS_pause
  case SYS_pause:
#endif
  case SYS_rt_sigsuspend:
  case SYS_wait4:
  case SYS_waitid:
    return true;
  default:
    return false;
  }
}

} // namespace

ProcessTreeSample sampleProcessTree(const ForkServerPredicate &IsForkServer) {
  static const long PageSize = sysconf(_SC_PAGESIZE);
  ProcessTreeSample Sample;
  std::vector<pid_t> Worklist;
  addChildren("/proc/thread-self", Worklist);
  while (!Worklist.empty()) {
    pid_t ProcessId = Worklist.back();
    Worklist.pop_back();
    if (IsForkServer(ProcessId)) {
      addChildren(listThreadDirectories(ProcessId, 1).front(), Worklist);
      continue;
    }
    ProcessStat Stat = readProcessStat(getProcDirectory(ProcessId));
    Sample.ProcessIds.push_back(ProcessId);
    Sample.ThreadCount += Stat.ThreadCount;
    Sample.ContendingThreadCount +=
        Stat.ThreadCount > 1 ? Stat.ThreadCount : Stat.State == 'R';
    Sample.ResidentBytes += Stat.ResidentPages * PageSize;
    Sample.HasSanitizer |= Stat.VirtualBytes >> 40 != 0;
    Sample.CpuTime += Nanoseconds(Stat.ChildCpuNanoseconds);
    clockid_t Clock = 0;
    timespec CpuTime;
    if (clock_getcpuclockid(ProcessId, &Clock) == 0 &&
        clock_gettime(Clock, &CpuTime) == 0)
      Sample.CpuTime +=
          std::chrono::seconds(CpuTime.tv_sec) + Nanoseconds(CpuTime.tv_nsec);
    for (const std::string &ThreadDirectory :
         listThreadDirectories(ProcessId, Stat.ThreadCount)) {
      char State = Stat.ThreadCount > 1 && !Sample.HasRunnableThread
                       ? readProcessStat(ThreadDirectory).State
                       : Stat.State;
      Sample.HasRunnableThread |= State == 'R' || State == 'D';
      addChildren(ThreadDirectory, Worklist);
    }
  }
  return Sample;
}

/// Returns the /proc directories of the threads that are not blocked
/// indefinitely, or nothing if a timer could interrupt a process.
static std::optional<std::vector<std::string>>
findUnblockedThreads(const ProcessTreeSample &Sample, size_t MaxCount,
                     bool &HasBlockedThread) {
  std::vector<std::string> Directories;
  for (pid_t ProcessId : Sample.ProcessIds) {
    ProcessStat Stat = readProcessStat(getProcDirectory(ProcessId));
    for (int Signal : {SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU})
      if (Stat.CaughtSignalMask >> (Signal - 1) & 1 &&
          (Signal == SIGALRM || Stat.State == 'R'))
        return {};
    if (!readFileOrEmpty(getProcDirectory(ProcessId) + "/timers").empty())
      return {};
    for (const std::string &ThreadDirectory :
         listThreadDirectories(ProcessId, Stat.ThreadCount)) {
      char State = readProcessStat(ThreadDirectory).State;
      if (State == 'Z' || State == 'X')
        continue;
      if (State == 'S' && isBlockedIndefinitely(ThreadDirectory))
        HasBlockedThread = true;
      else if (Directories.push_back(ThreadDirectory);
               Directories.size() > MaxCount)
        return {};
    }
  }
  return Directories;
}

bool isDeadlocked(const ProcessTreeSample &Sample) {
  bool HasBlockedThread = false;
  return findUnblockedThreads(Sample, 0, HasBlockedThread) && HasBlockedThread;
}

pid_t findSoleRunningProcess(const ProcessTreeSample &Sample) {
  bool HasBlockedThread = false;
  auto Directories = findUnblockedThreads(Sample, 1, HasBlockedThread);
  if (!Directories || Directories->empty() ||
      readProcessStat(Directories->front()).State != 'R' ||
      readProcessStat(Directories->front()).ThreadCount != 1)
    return 0;
  return std::stoi(fs::path(Directories->front()).filename());
}

} // namespace fire
