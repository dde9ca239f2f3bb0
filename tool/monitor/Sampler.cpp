#include "monitor/Sampler.h"

#include "support/Error.h"
#include "support/ProcFile.h"

#include <algorithm>
#include <map>
#include <optional>
#include <unistd.h>

namespace fire::monitor {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

static constexpr uint64_t Usage::*Counters[] = {
    &Usage::CpuNanoseconds, &Usage::IoOps, &Usage::IoBytes,
    &Usage::ContextSwitches, &Usage::PageFaults};

void Usage::raiseCounters(const Usage &Minimum) {
  for (auto Counter : Counters)
    this->*Counter = std::max(this->*Counter, Minimum.*Counter);
}

static void addCounters(Usage &Sum, const Usage &Increment) {
  for (auto Counter : Counters)
    Sum.*Counter += Increment.*Counter;
}

static void readIo(ProcFile &File, Usage &Output) {
  std::string_view Text = File.readText();
  if (Text.empty())
    return;
  Output.IoBytes = consumeNumber(Text);
  Output.IoBytes += consumeNumber(Text);
  Output.IoOps = consumeNumber(Text);
  Output.IoOps += consumeNumber(Text);
}

class Sampler::Process {
public:
  Process(pid_t Pid, bool IsSubreaper)
      : Pid(Pid), Directory(fmt::format("/proc/{}/", Pid)),
        Stat(Directory + "stat"), Memory(Directory + "statm"),
        Io(Directory + "io"), Files(Directory + "fd"),
        Tasks(Directory + "task") {
    IsAlive = clock_getcpuclockid(Pid, &CpuClock) == 0;
    if (IsSubreaper)
      SubreaperIo.emplace(fmt::format("{}task/{}/io", Directory, Pid));
  }

  /// Reads the process's usage and appends its child PIDs to \p Children,
  /// unless it has been idle and so cannot have new children.
  void updateUsage(Clock::time_point Now, std::vector<pid_t> &Children) {
    timespec CpuTime;
    IsAlive = IsAlive && clock_gettime(CpuClock, &CpuTime) == 0;
    if (!IsAlive)
      return;
    uint64_t Cpu = CpuTime.tv_sec * 1'000'000'000 + CpuTime.tv_nsec;
    if (std::exchange(SelfCpu, Cpu) != Cpu)
      LastBusy = Now;
    // The CPU clock of a running process does not advance between scheduler
    // ticks, and the kernel can reclaim pages from an idle process.
    bool IsIdle =
        LastBusy != Now && Now - LastBusy > 20ms && Now - LastRead < 1s;
    if (!IsIdle) {
      LastRead = Now;
      readProcFiles();
    }
    if (!IsIdle)
      listChildren(Children);
  }

  void listChildren(std::vector<pid_t> &Children) {
    for (auto &[Id, Task] : Threads)
      Task.Children.readNumberList(Children);
  }

  /// Includes the children that the process has reaped.
  Usage getUsage() const {
    Usage Total = LastReading;
    Total.CpuNanoseconds =
        (SubreaperIo ? 0 : SelfCpu) + std::max(ReapedCpu, ExitedChildrenCpu);
    return Total;
  }

  const pid_t Pid;
  pid_t Parent = 0;
  bool IsAlive;
  /// Set initially, and when the process reaps a child. The caller clears it.
  bool HasReapedChild = true;
  Usage LastReading;
  /// The sum of the last readings of the exited children. ReapedCpu covers the
  /// same children, but the kernel reports it with 10 ms resolution.
  uint64_t ExitedChildrenCpu = 0;

private:
  struct Thread {
    ProcFile Children, SchedStat;
    uint64_t ContextSwitches = 0;
  };

  void readProcFiles() {
    static const uint64_t PageSize = sysconf(_SC_PAGESIZE);
    ProcessStat Status = parseProcessStat(Stat.readText());
    IsAlive = Status.State != 'X';
    if (!IsAlive)
      return;
    Parent = Status.ParentId;
    ReapedCpu = Status.ChildCpuNanoseconds;
    LastReading.PageFaults = Status.ChildPageFaults;
    HasReapedChild |= std::exchange(ReapedFaults, LastReading.PageFaults) !=
                      LastReading.PageFaults;
    readIo(Io, LastReading);
    readThreads(Status.ThreadCount);
    if (SubreaperIo) {
      Usage SelfUsage;
      readIo(*SubreaperIo, SelfUsage);
      LastReading.IoOps -= std::min(LastReading.IoOps, SelfUsage.IoOps);
      LastReading.IoBytes -= std::min(LastReading.IoBytes, SelfUsage.IoBytes);
      LastReading.ContextSwitches = 0;
      return;
    }
    LastReading.PageFaults += Status.PageFaults;
    LastReading.Threads = Status.ThreadCount - (Status.State == 'Z');
    LastReading.Descriptors = Files.countEntries();
    std::string_view Text = Memory.readText();
    consumeNumber(Text);
    LastReading.RssBytes = consumeNumber(Text) * PageSize;
  }

  void readThreads(size_t Count) {
    auto UpdateAndCheckExited = [&](Thread &Task) {
      std::string_view Text = Task.SchedStat.readText();
      if (Text.empty())
        return true;
      consumeNumber(Text);
      consumeNumber(Text);
      uint64_t TimesliceCount =
          std::max(consumeNumber(Text), Task.ContextSwitches);
      LastReading.ContextSwitches +=
          TimesliceCount - std::exchange(Task.ContextSwitches, TimesliceCount);
      return false;
    };
    for (auto It = Threads.begin(); It != Threads.end();)
      It = UpdateAndCheckExited(It->second) ? Threads.erase(It) : std::next(It);
    if (Threads.size() == Count)
      return;
    for (int Id : Tasks.listEntries()) {
      if (Threads.contains(Id))
        continue;
      std::string TaskDirectory = fmt::format("{}task/{}/", Directory, Id);
      Thread NewThread{ProcFile(TaskDirectory + "children"),
                       ProcFile(TaskDirectory + "schedstat")};
      UpdateAndCheckExited(NewThread);
      Threads.emplace(Id, std::move(NewThread));
    }
  }

  std::string Directory;
  ProcFile Stat, Memory, Io, Files, Tasks;
  std::optional<ProcFile> SubreaperIo;
  std::map<pid_t, Thread> Threads;
  clockid_t CpuClock{};
  uint64_t SelfCpu = UINT64_MAX, ReapedCpu = 0, ReapedFaults = 0;
  Clock::time_point LastBusy, LastRead;
};

Sampler::Sampler(pid_t Pid, RootKind Role) : RootPid(Pid), Role(Role) {
  if (access("/proc/thread-self/children", R_OK) != 0)
    throwError(
        "cannot track a process tree: /proc is not mounted, or the kernel "
        "lacks CONFIG_PROC_CHILDREN");
  trackProcess(Pid);
  if (Pid <= 0 || !Tree[0]->IsAlive)
    throwError("no process has the id {}", Pid);
}

Sampler::~Sampler() = default;

bool Sampler::hasFullAccess() const {
  return !ProcFile(fmt::format("/proc/{}/io", RootPid)).readText().empty();
}

void Sampler::trackProcess(pid_t Pid) {
  if (ByPid.contains(Pid))
    return;
  Tree.push_back(std::make_unique<Process>(
      Pid, Pid == RootPid && Role == RootKind::Subreaper));
  ByPid[Pid] = Tree.back().get();
}

void Sampler::retireProcess(Process &ExitedProcess) {
  ByPid.erase(ExitedProcess.Pid);
  // The process exited before its first reading.
  if (!ExitedProcess.Parent)
    return;
  Usage Last = ExitedProcess.getUsage();
  // Reaping adds every counter to the parent's except this one.
  ExitedUsage.ContextSwitches += std::exchange(Last.ContextSwitches, 0);
  auto ParentIt = ByPid.find(ExitedProcess.Parent);
  if (ParentIt == ByPid.end() && Role == RootKind::Subreaper)
    ParentIt = ByPid.find(RootPid);
  if (ParentIt == ByPid.end())
    return addCounters(ExitedUsage, Last);
  ParentIt->second->ExitedChildrenCpu += Last.CpuNanoseconds;
  if (!ParentIt->second->IsAlive)
    addCounters(ParentIt->second->LastReading, Last);
}

Usage Sampler::takeSample() {
  Clock::time_point Now = Clock::now();
  bool MayHaveOrphans = false;
  // trackProcess appends to Tree during the iteration.
  for (size_t VisitedCount = 0; VisitedCount < Tree.size();) {
    Process &Current = *Tree[VisitedCount++];
    Children.clear();
    Current.updateUsage(Now, Children);
    // An idle subreaper can adopt orphans whenever a process exits.
    MayHaveOrphans |=
        std::exchange(Current.HasReapedChild, false) || !Current.IsAlive;
    if (VisitedCount == Tree.size() && std::exchange(MayHaveOrphans, false))
      Tree[0]->listChildren(Children);
    for (pid_t Child : Children)
      trackProcess(Child);
  }
  for (size_t I = Tree.size(); I-- > 0;)
    if (!Tree[I]->IsAlive)
      retireProcess(*Tree[I]);
  std::erase_if(Tree, [](const auto &Member) { return !Member->IsAlive; });

  Usage Sum = ExitedUsage;
  for (const auto &Member : Tree) {
    Usage Increment = Member->getUsage();
    addCounters(Sum, Increment);
    Sum.RssBytes += Increment.RssBytes;
    Sum.Threads += Increment.Threads;
    Sum.Descriptors += Increment.Descriptors;
  }
  Sum.raiseCounters(LatestUsage);
  return LatestUsage = Sum;
}

} // namespace fire::monitor
