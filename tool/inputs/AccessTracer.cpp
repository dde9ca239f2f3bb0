#include "inputs/AccessTracer.h"

#include "compiler/ToolNames.h"
#include "inputs/TracedCalls.h"
#include "support/Environment.h"
#include "support/Error.h"

#include <algorithm>
#include <csignal>

#include <sys/ptrace.h>
#include <sys/wait.h>

namespace fire {

void prepareForTracing(std::vector<std::string> &Arguments,
                       std::vector<std::string> &Environment) {
  Arguments.insert(Arguments.begin(),
                   getInstallPrefix() / "libexec/fire-traced");
  // LeakSanitizer stops the program's threads with ptrace.
  EnvironmentMap Variables = getEnvironment();
  applyEnvironmentChanges(Variables, Environment);
  Environment.push_back("LSAN_OPTIONS=" + Variables["LSAN_OPTIONS"] +
                        ":detect_leaks=0");
}

AccessTracer::AccessTracer(AccessTrace &Trace,
                           const fs::path &WorkspaceDirectory)
    : Trace(Trace), Recorder(Trace, WorkspaceDirectory) {}

void AccessTracer::addProcess(pid_t ProcessId) {
  Tracees[ProcessId] = {{}, false, true, true};
  HasRootMadeCall = false;
}

void AccessTracer::killTracees() const {
  for (const auto &[ThreadId, State] : Tracees)
    kill(ThreadId, SIGKILL);
}

static void resumeThread(pid_t ThreadId, long Signal = 0) {
  ptrace(PTRACE_CONT, ThreadId, nullptr, Signal);
}

static pid_t getEventThreadId(pid_t ThreadId) {
  unsigned long Message = 0;
  ptrace(PTRACE_GETEVENTMSG, ThreadId, nullptr, &Message);
  return pid_t(Message);
}

void AccessTracer::startJob(Tracee &State) {
  State.JobIndex = Trace.Jobs.size();
  State.IsJobLeader = true;
  Trace.Jobs.emplace_back();
}

void AccessTracer::handleCreation(pid_t ParentId, bool IsThread) {
  pid_t ChildId = getEventThreadId(ParentId);
  if (!ChildId)
    return;
  Tracee &Child = Tracees[ChildId];
  Child = {Tracees[ParentId], Child.IsAttached, true};
  Child.IsJobLeader = false;
  if (!IsThread && Child.Role == ProgramRole::Scheduler)
    startJob(Child);
  if (Child.IsAttached)
    resumeThread(ChildId);
}

static ProgramRole classifyProgram(std::string_view Program) {
  for (const char *Name : {"make", "gmake", "ninja", "samu"})
    if (matchesToolName(Program, Name))
      return ProgramRole::Scheduler;
  if (matchesToolName(Program, "cmake"))
    return ProgramRole::CMake;
  return isCompiler(Program) || Program.ends_with("/cc1") ||
                 Program.ends_with("/cc1plus")
             ? ProgramRole::Compiler
             : ProgramRole::Other;
}

void AccessTracer::handleExec(pid_t ProcessId) {
  // A thread that calls execve takes the id of its process.
  if (pid_t FormerId = getEventThreadId(ProcessId); FormerId != ProcessId)
    Tracees.erase(FormerId);
  std::error_code IgnoredError;
  std::string Program =
      fs::read_symlink(fmt::format("/proc/{}/exe", ProcessId), IgnoredError);
  Tracee &State = Tracees[ProcessId];
  State.Role = classifyProgram(Program);
  State.IsIntercepted |= Program.ends_with("/fire-cc");
  if (!State.JobIndex &&
      (State.Role == ProgramRole::Compiler || matchesToolName(Program, "ar")))
    startJob(State);
  if (State.JobIndex && State.Role == ProgramRole::Compiler)
    Trace.Jobs[*State.JobIndex].RunsCompiler = true;
  // For a script, this is the interpreter, which the kernel opened.
  if (!Program.empty())
    Recorder.recordRead(State, Program);
}

void AccessTracer::handleCall(pid_t ThreadId) {
  __ptrace_syscall_info Call{};
  Tracee &State = Tracees[ThreadId];
  HasRootMadeCall |= State.IsRoot;
  if (ptrace(PTRACE_GET_SYSCALL_INFO, ThreadId, sizeof Call, &Call) < 0) {
    if (errno != ESRCH)
      Trace.IncompleteReason = "the kernel lacks PTRACE_GET_SYSCALL_INFO";
    return;
  }
  if (Call.arch != NativeArchitecture) {
    Trace.IncompleteReason = "a program is for another architecture";
    return;
  }
  // The child of a scheduler belongs to its job once it executes a program.
  TraceeState Caller = State;
  if (Call.seccomp.nr == SYS_execve)
    Caller.Role = ProgramRole::Other;
  Recorder.recordCall(ThreadId, Caller, Call.seccomp.nr, Call.seccomp.args);
}

void AccessTracer::handleExit(pid_t ThreadId, int Status) {
  auto Node = Tracees.extract(ThreadId);
  if (!Node)
    return;
  const Tracee &State = Node.mapped();
  if (State.IsRoot && !HasRootMadeCall)
    Trace.IncompleteReason = "ptrace or seccomp is not permitted";
  if (State.IsJobLeader && State.JobIndex)
    Trace.Jobs[*State.JobIndex].HasFailed = Status != 0;
}

void AccessTracer::handleWaitStatus(pid_t ThreadId, int Status) {
  if (!WIFSTOPPED(Status))
    return handleExit(ThreadId, Status);
  Tracee &State = Tracees[ThreadId];
  switch (int Event = Status >> 16) {
  case PTRACE_EVENT_SECCOMP:
    handleCall(ThreadId);
    return resumeThread(ThreadId);
  case PTRACE_EVENT_EXEC:
    handleExec(ThreadId);
    return resumeThread(ThreadId);
  case PTRACE_EVENT_FORK:
  case PTRACE_EVENT_VFORK:
  case PTRACE_EVENT_CLONE:
    handleCreation(ThreadId, Event == PTRACE_EVENT_CLONE);
    return resumeThread(ThreadId);
  default:
    break;
  }
  if (WSTOPSIG(Status) != SIGSTOP || std::exchange(State.IsAttached, true)) {
    // A group stop has no signal information, and no signal to deliver.
    siginfo_t SignalInfo;
    return resumeThread(
        ThreadId, ptrace(PTRACE_GETSIGINFO, ThreadId, nullptr, &SignalInfo) == 0
                      ? WSTOPSIG(Status)
                      : 0);
  }
  if (State.IsRoot)
    ptrace(PTRACE_SETOPTIONS, ThreadId, nullptr,
           long(PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC |
                PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                PTRACE_O_TRACECLONE));
  // Otherwise it waits for the event of its parent, whose state it inherits.
  if (State.IsKnown)
    resumeThread(ThreadId);
}

ProcessResult runTracedProcess(ProcessSpec Spec, AccessTrace &Trace,
                               const fs::path &WorkspaceDirectory) {
  prepareForTracing(Spec.Args, Spec.Environment);
  return runProcess(Spec, [&](pid_t ProcessId) {
    AccessTracer Tracer(Trace, WorkspaceDirectory);
    Tracer.addProcess(ProcessId);
    std::optional<int> ProcessStatus;
    while (Tracer.hasTracees()) {
      int Status = 0;
      pid_t ThreadId = waitpid(-1, &Status, __WALL | __WNOTHREAD);
      if (ThreadId < 0 && errno == EINTR)
        continue;
      if (ThreadId < 0)
        break;
      Tracer.handleWaitStatus(ThreadId, Status);
      if (ThreadId == ProcessId && !WIFSTOPPED(Status))
        ProcessStatus = Status;
      if (ProcessStatus)
        Tracer.killTracees();
    }
    if (!ProcessStatus)
      throwSystemError("wait for " + Spec.Args[1]);
    return *ProcessStatus;
  });
}

} // namespace fire
