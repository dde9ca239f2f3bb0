#include "exec/ProcessTree.h"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace fire {

OutputPipe::OutputPipe(std::string &Text) : Text(Text) {
  int PipeEnds[2];
  checkSyscall(pipe2(PipeEnds, O_CLOEXEC), "create a pipe");
  ReadEnd = FileDescriptor(PipeEnds[0]);
  WriteEnd = FileDescriptor(PipeEnds[1]);
  fcntl(PipeEnds[0], F_SETFL, O_NONBLOCK);
  fcntl(PipeEnds[0], F_SETPIPE_SZ, 256 << 10);
}

void OutputPipe::drainOutput() {
  char Buffer[1 << 16];
  size_t InitialSize = Text.size();
  ssize_t BytesRead = 0;
  while (Text.size() - InitialSize < (1 << 20) &&
         (BytesRead = read(ReadEnd.get(), Buffer, sizeof Buffer)) > 0)
    Text.append(Buffer, BytesRead);
  IsHighVolume = BytesRead != 0 &&
                 (IsHighVolume || Text.size() - InitialSize >= (60 << 10));
}

Nanoseconds getCpuTime(const rusage &Usage) {
  return std::chrono::seconds(Usage.ru_utime.tv_sec + Usage.ru_stime.tv_sec) +
         std::chrono::microseconds(Usage.ru_utime.tv_usec +
                                   Usage.ru_stime.tv_usec);
}

ProcessTree::ProcessTree(bool IsInNamespace) : IsInNamespace(IsInNamespace) {
  sigset_t Signals;
  sigemptyset(&Signals);
  sigaddset(&Signals, SIGCHLD);
  sigprocmask(SIG_BLOCK, &Signals, nullptr);
  SigchldDescriptor =
      FileDescriptor(signalfd(-1, &Signals, SFD_CLOEXEC | SFD_NONBLOCK));
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

ProcessTree::~ProcessTree() {
  ForkServers.clear();
  killProcesses();
}

void ProcessTree::setAwaitedProcess(pid_t ProcessId) {
  AwaitedProcessId = ProcessId;
  ExitReply.reset();
  OrphanCpuTime = {};
}

ProcessTreeSample ProcessTree::takeSample() const {
  return sampleProcessTree([&](pid_t ProcessId) {
    return std::ranges::count(ForkServers, ProcessId, &ForkServer::ProcessId) !=
           0;
  });
}

void ProcessTree::reapChildren() {
  signalfd_siginfo SignalInfo;
  while (read(SigchldDescriptor.get(), &SignalInfo, sizeof SignalInfo) > 0) {
  }
  FireReply Reply;
  for (pid_t ProcessId; (ProcessId = wait4(-1, &Reply.Status, WNOHANG | __WALL,
                                           &Reply.Usage)) > 0;) {
    if (Tracer)
      Tracer->handleWaitStatus(ProcessId, Reply.Status);
    if (WIFSTOPPED(Reply.Status))
      continue;
    auto ExitedServer =
        std::ranges::find(ForkServers, ProcessId, &ForkServer::ProcessId);
    if (ExitedServer != ForkServers.end())
      ExitedServer->ProcessId = 0;
    else if (ProcessId == AwaitedProcessId)
      ExitReply = Reply;
    else
      OrphanCpuTime += getCpuTime(Reply.Usage);
  }
}

void ProcessTree::killProcesses() {
  for (unsigned Attempt = 0;; ++Attempt) {
    reapChildren();
    std::vector<pid_t> RemainingProcesses = takeSample().ProcessIds;
    if (RemainingProcesses.empty())
      break;
    for (pid_t ProcessId : RemainingProcesses)
      kill(ProcessId, SIGKILL);
    // The processes keep forking, or a stopped fork server is not reaping.
    if (RemainingProcesses.size() > 64 || Attempt > 200) {
      for (const ForkServer &Server : ForkServers)
        if (Server.ProcessId)
          kill(Server.ProcessId, SIGKILL);
      if (IsInNamespace)
        kill(-1, SIGKILL);
    }
    usleep(std::min(100U << std::min(Attempt, 8U), 5000U));
  }
}

bool ProcessTree::waitForExit(const RunSpec &Spec, OutputPipe &StdoutPipe,
                              OutputPipe &StderrPipe, int Socket,
                              LimitMonitor &Monitor) {
  StdoutPipe.WriteEnd = FileDescriptor();
  StderrPipe.WriteEnd = FileDescriptor();
  LimitMonitor::Clock::time_point StartTime = LimitMonitor::Clock::now(),
                                  NextTick = StartTime + 4ms;
  for (;;) {
    pollfd PollDescriptors[] = {
        {SupervisorSocket, POLLIN},
        {SigchldDescriptor.get(), POLLIN},
        {Socket, POLLIN},
        {StdoutPipe.IsHighVolume ? StdoutPipe.ReadEnd.get() : -1, POLLIN},
        {StderrPipe.IsHighVolume ? StderrPipe.ReadEnd.get() : -1, POLLIN}};
    timespec Timeout{
        0, std::max(Nanoseconds(NextTick - LimitMonitor::Clock::now()), 0ns)
               .count()};
    ppoll(PollDescriptors, std::size(PollDescriptors),
          Spec.IsInteractive ? nullptr : &Timeout, nullptr);
    if (PollDescriptors[0].revents)
      throw DisconnectedError();
    if (PollDescriptors[1].revents)
      reapChildren();
    StdoutPipe.drainOutput();
    StderrPipe.drainOutput();
    if (ExitReply || PollDescriptors[2].revents)
      return true;
    if (!Monitor.checkOutputLimit())
      return false;
    LimitMonitor::Clock::time_point CurrentTime = LimitMonitor::Clock::now();
    if (CurrentTime < NextTick || Spec.IsInteractive)
      continue;
    ProcessTreeSample Sample = takeSample();
    Sample.CpuTime += OrphanCpuTime;
    if (!Monitor.checkLimits(Sample))
      return false;
    NextTick = CurrentTime + std::clamp<Nanoseconds>(
                                 (CurrentTime - StartTime) / 8, 6ms, 20ms);
  }
}

} // namespace fire
