// The supervisor's main loop: runs one command at a time, from a fork server if
// possible.
#include "exec/ProcessTree.h"
#include "exec/Spawn.h"
#include "exec/Transport.h"
#include "support/Error.h"

#include <algorithm>
#include <fcntl.h>
#include <poll.h>
#include <set>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace fire {
namespace {

constexpr size_t MaxForkServers = 32;
constexpr unsigned ServeModeMask = FireServeBeforeMain | FireServeAtInjection;

/// Runs that have the same key can share a fork server.
std::string computeServerKey(const RunSpec &Spec, unsigned ServeMode) {
  std::string Key = Spec.Directory + '\0' + Spec.Arguments[0];
  for (const std::string &Entry : Spec.Environment)
    Key += '\0' + Entry;
  if (ServeMode == FireServeBeforeMain)
    return Key + (Spec.ServerFlags & FireTrackGlobals ? '+' : '-');
  for (const std::string &Argument : Spec.Arguments)
    Key += '\0' + Argument;
  // These fields determine which hits are counted.
  const FireFault &Fault = Spec.Faults[0];
  return Key + fmt::format(" {} {} {} {} {}", Fault.SiteId, Fault.Model,
                           Fault.Trigger.ObjectNumber,
                           Fault.Trigger.ThreadNumber, Fault.Trigger.CallerId);
}

class Supervisor {
public:
  Supervisor(const SandboxOptions &Options,
             std::unique_ptr<SandboxFilesystem> OwnedFilesystem)
      : Options(Options), Filesystem(std::move(OwnedFilesystem)),
        Control(Filesystem->ControlFilePath),
        Restrictions(Options, *Filesystem), Descendants(isInNamespace()) {}

  RunResult runCommand(const RunSpec &Spec);

private:
  bool isInNamespace() const { return Options.Kind == Confinement::Namespaces; }
  bool sendForkRequest(const ForkServer &Server, const RunSpec &Spec,
                       unsigned Flags, std::array<int, 2> Streams);
  bool advanceForkServer(ForkServer &Server, const RunSpec &Spec,
                         unsigned ServeMode);
  ForkServer *acquireForkServer(const RunSpec &Spec, unsigned ServeMode);
  pid_t spawnProcess(RunSpec Spec, unsigned Flags,
                     const SpawnOptions &SpawnConfig);
  bool executeCommand(const RunSpec &Spec, const ForkServer *Server,
                      RunResult &Result);

  const SandboxOptions &Options;
  std::unique_ptr<SandboxFilesystem> Filesystem;
  ControlFile Control;
  ProcessRestrictions Restrictions;
  AccessTrace Trace;
  ProcessTree Descendants;
  std::set<std::string> UnforkableKeys;
  std::optional<OpenTracer> OpenEvents;
  bool HasPersistentProcesses = false;
};

std::array<int, 2> getOutputDescriptors(const RunSpec &Spec,
                                        const OutputPipe &StdoutPipe,
                                        const OutputPipe &StderrPipe) {
  return {StdoutPipe.WriteEnd.get(),
          (Spec.MergesOutput ? StdoutPipe : StderrPipe).WriteEnd.get()};
}

bool Supervisor::sendForkRequest(const ForkServer &Server, const RunSpec &Spec,
                                 unsigned Flags, std::array<int, 2> Streams) {
  std::string Message;
  for (const std::string &Argument : Spec.Arguments)
    Message += Argument + '\0';
  FireRequest Request{Flags, uint32_t(Spec.Arguments.size()),
                      uint32_t(Message.size())};
  Message.insert(0, reinterpret_cast<const char *>(&Request), sizeof Request);
  setKernelLimits(Server.ProcessId, Spec.Limits, isInNamespace());
  return sendBytes(Server.Socket.get(), Message, Streams);
}

/// Starts or resumes \p Server until it is suspended at the point that \p Spec
/// and \p ServeMode request. Until then it is monitored as an experiment.
bool Supervisor::advanceForkServer(ForkServer &Server, const RunSpec &Spec,
                                   unsigned ServeMode) {
  Filesystem->restoreFiles();
  Control.writeControlBlock(ServeMode == FireServeBeforeMain ? RunSpec()
                                                             : Spec);
  RunResult StartupResult{.Output = Server.Output,
                          .ErrorOutput = Server.ErrorOutput};
  OutputPipe StdoutPipe(StartupResult.Output),
      StderrPipe(StartupResult.ErrorOutput);
  std::array Streams = getOutputDescriptors(Spec, StdoutPipe, StderrPipe);
  if (!Server.ProcessId) {
    auto [ParentSocket, ChildSocket] = makeSocketPair();
    Server.ProcessId =
        spawnCommand(Spec, (Spec.ServerFlags & ~ServeModeMask) | ServeMode,
                     {Streams[0], Streams[1], ChildSocket.get(),
                      Filesystem->getStablePath(fs::path(Spec.Directory) /
                                                Spec.Arguments[0])},
                     *Filesystem, Restrictions);
    Server.Socket = std::move(ParentSocket);
  } else if (!sendForkRequest(Server, Spec, ServeMode, Streams)) {
    return false;
  }
  Descendants.setAwaitedProcess(Server.ProcessId);
  LimitMonitor Monitor(Spec, *Filesystem, Control, StartupResult,
                       Descendants.takeSample().CpuTime);
  char ReadyByte = 0;
  if (!Descendants.waitForExit(Spec, StdoutPipe, StderrPipe,
                               Server.Socket.get(), Monitor) ||
      Descendants.ExitReply ||
      !receiveBytes(Server.Socket.get(), &ReadyByte, 1))
    return false;
  Control.readResults(Spec, StartupResult);
  Server.Output = StartupResult.Output;
  Server.ErrorOutput = StartupResult.ErrorOutput;
  Server.HitIndex =
      ServeMode == FireServeBeforeMain ? 0 : Spec.Faults[0].Trigger.FirstHit;
  SandboxFilesystem::ChangeSummary Changes = Filesystem->detectChanges();
  // The fault may already have been injected in a child process.
  return !Changes.WasModified && !Changes.HasLeftoverFiles &&
         Descendants.takeSample().ProcessIds.size() == 1 &&
         (ServeMode == FireServeBeforeMain ||
          !StartupResult.Sensors[0].InjectionCount);
}

ForkServer *Supervisor::acquireForkServer(const RunSpec &Spec,
                                          unsigned ServeMode) {
  if (!(Spec.ServerFlags & ServeMode) || Spec.IsContinuation)
    return nullptr;
  ForkServer Server;
  Server.Key = computeServerKey(Spec, ServeMode);
  if (UnforkableKeys.contains(Server.Key))
    return nullptr;
  uint64_t HitIndex =
      ServeMode == FireServeBeforeMain ? 0 : Spec.Faults[0].Trigger.FirstHit;
  std::list<ForkServer> &Servers = Descendants.ForkServers;
  // A server suspended inside main uses memory, and can serve only later hits
  // with the same key.
  size_t EvictedCount = Servers.remove_if([&](const ForkServer &Candidate) {
    return !Candidate.ProcessId ||
           (HitIndex && Candidate.HitIndex &&
            (Candidate.Key != Server.Key || Candidate.HitIndex > HitIndex));
  });
  if (auto It = std::ranges::find(Servers, Server.Key, &ForkServer::Key);
      It != Servers.end()) {
    Server = std::move(*It);
    Servers.erase(It);
  } else if (Servers.size() == MaxForkServers) {
    Servers.pop_back();
    ++EvictedCount;
  }
  if (EvictedCount) {
    Servers.push_front(std::move(Server));
    Descendants.killProcesses();
    Server = std::move(Servers.front());
    Servers.pop_front();
  }
  if ((Server.ProcessId && Server.HitIndex == HitIndex) ||
      advanceForkServer(Server, Spec, ServeMode))
    return &Servers.emplace_front(std::move(Server));
  Descendants.killProcesses();
  UnforkableKeys.insert(Server.Key);
  return nullptr;
}

pid_t Supervisor::spawnProcess(RunSpec Spec, unsigned Flags,
                               const SpawnOptions &SpawnConfig) {
  if (!Spec.TracesInputs)
    return spawnCommand(Spec, Flags, SpawnConfig, *Filesystem, Restrictions);
  prepareForTracing(Spec.Arguments, Spec.Environment);
  pid_t ProcessId =
      spawnCommand(Spec, Flags, SpawnConfig, *Filesystem, Restrictions);
  if (!Descendants.Tracer)
    Descendants.Tracer.emplace(Trace = {}, Options.BuildDirectory);
  Descendants.Tracer->addProcess(ProcessId);
  return ProcessId;
}

/// Returns false if \p Server rejected the request or sent no exit status. The
/// caller retries in a new process.
bool Supervisor::executeCommand(const RunSpec &Spec, const ForkServer *Server,
                                RunResult &Result) {
  if (!Spec.IsContinuation)
    Filesystem->restoreFiles();
  for (const std::string &Path : Spec.FilesToRemove)
    unlink(Path.c_str());
  for (const std::string &Path : Spec.RequiredFiles)
    if (access(Path.c_str(), F_OK) != 0) {
      Result = {.Termination = TerminationKind::MissingFile,
                .Reason = "the required file " + Path + " is missing",
                .Sensors = std::vector<FireSensor>(Spec.Faults.size())};
      return true;
    }
  Control.writeControlBlock(Spec);
  if (Spec.Attachment)
    writeFile(Filesystem->TemporaryDirectory / AttachmentName,
              *Spec.Attachment);
  if (!Spec.TracesOpens)
    OpenEvents.reset();
  else if (!OpenEvents || !Spec.IsContinuation)
    OpenEvents.emplace(Options.BuildDirectory);
  Result = Server ? RunResult{.Output = Server->Output,
                              .ErrorOutput = Server->ErrorOutput,
                              .WasForked = true}
                  : RunResult();
  OutputPipe StdoutPipe(Result.Output), StderrPipe(Result.ErrorOutput);
  std::array Streams = getOutputDescriptors(Spec, StdoutPipe, StderrPipe);
  LimitMonitor Monitor(Spec, *Filesystem, Control, Result,
                       HasPersistentProcesses ? Descendants.takeSample().CpuTime
                                              : 0ns);
  unsigned Flags = Spec.ServerFlags & ~ServeModeMask;
  if (Server && !sendForkRequest(*Server, Spec, Flags, Streams))
    return false;
  FileDescriptor Channel(Spec.HasChannel ? receiveDescriptor(SupervisorSocket)
                                         : -1);
  SpawnOptions SpawnConfig{.StdoutDescriptor = Streams[0],
                           .StderrDescriptor = Streams[1],
                           .Channel = Channel.get()};
  Descendants.setAwaitedProcess(
      Server ? 0 : spawnProcess(Spec, Flags, SpawnConfig));
  Channel = FileDescriptor();

  int Socket = Server ? Server->Socket.get() : -1;
  bool IsWithinLimits =
      Descendants.waitForExit(Spec, StdoutPipe, StderrPipe, Socket, Monitor);
  if (!IsWithinLimits)
    Descendants.killProcesses();
  FireReply Reply = Descendants.ExitReply.value_or(FireReply{.Status = -1});
  if (pollfd ReplyPoll{Socket, POLLIN}; Server && poll(&ReplyPoll, 1, 5000) > 0)
    receiveBytes(Socket, &Reply, sizeof Reply);
  if (Server && Reply.Status == -1 &&
      Result.Termination != TerminationKind::Exhausted)
    return false;
  HasPersistentProcesses = Spec.KeepsProcesses;
  if (!HasPersistentProcesses)
    Descendants.killProcesses();
  StdoutPipe.drainOutput();
  StderrPipe.drainOutput();
  if (IsWithinLimits)
    Result.setStatus(WaitStatus(Reply.Status));
  Monitor.checkFinalUsage(getCpuTime(Reply.Usage),
                          uint64_t(Reply.Usage.ru_maxrss) << 10);
  Control.readResults(Spec, Result);
  if (Server && Server->HitIndex)
    Result.Sensors[0].HitCount += Server->HitIndex;
  return true;
}

RunResult Supervisor::runCommand(const RunSpec &Spec) {
  if (!Spec.IsContinuation) {
    if (std::exchange(HasPersistentProcesses, false))
      Descendants.killProcesses();
    if (isInNamespace())
      removeSystemVObjects();
    Descendants.Tracer.reset();
  }
  if (Spec.Arguments.empty()) {
    Filesystem->restoreFiles();
    return {};
  }
  // The execution before the injection must not see FilesToRemove.
  ForkServer *Server = Spec.FilesToRemove.empty()
                           ? acquireForkServer(Spec, FireServeAtInjection)
                           : nullptr;
  RunResult Result;
  if (!executeCommand(
          Spec, Server ? Server : acquireForkServer(Spec, FireServeBeforeMain),
          Result)) {
    Descendants.ForkServers.pop_front();
    Descendants.killProcesses();
    executeCommand(Spec, nullptr, Result);
  }
  if (OpenEvents)
    OpenEvents->collectEvents(Result);
  if (Spec.TracesInputs)
    Result.Trace = Trace;
  SandboxFilesystem::ChangeSummary Changes = Filesystem->detectChanges();
  Result.HasLeftoverFiles = Changes.HasLeftoverFiles;
  Result.ModifiedBuildDirectory = Changes.WasModified;
  std::error_code IgnoredError;
  for (const std::string &Path : Spec.FilesToCollect)
    Result.CollectedFiles.push_back(
        Result.Termination == TerminationKind::Exited &&
                fs::is_regular_file(Path, IgnoredError)
            ? std::optional(readFileOrEmpty(Path))
            : std::nullopt);
  // Keep only the tail of the output of a run that exceeded a size limit.
  constexpr size_t MaxRetainedBytes = 64 << 10;
  for (std::string *Text : {&Result.Output, &Result.ErrorOutput})
    if (Result.Termination == TerminationKind::Exhausted &&
        Text->size() > MaxRetainedBytes)
      Text->erase(0, Text->size() - MaxRetainedBytes);
  return Result;
}

std::unique_ptr<SandboxFilesystem>
setUpConfinement(const SandboxOptions &Options) {
  // Detach from the terminal and the process group of `fire`. setsid() would
  // also create a scheduler autogroup, which makes `nice` ineffective.
  if (!Options.IsInteractive) {
    setpgid(0, 0);
    ioctl(FileDescriptor(open("/dev/tty", O_RDONLY | O_NONBLOCK)).get(),
          TIOCNOTTY);
  }
  initializeInheritedState();
  getInstallPrefix();
  checkSyscall(chdir("/"), "change the working directory to /");
  if (Options.Kind != Confinement::Namespaces)
    return makeCopyFilesystem(Options);
  std::string UnixSocketTable = readFileOrEmpty("/proc/net/unix");
  enterNamespaces(Options);
  return makeOverlayFilesystem(Options, UnixSocketTable);
}

} // namespace

int runSupervisor() {
  prctl(PR_SET_NAME, "fire-supervisor");
  fcntl(SupervisorSocket, F_SETFD, FD_CLOEXEC);
  std::optional Options = receiveMessage<SandboxOptions>(SupervisorSocket);
  if (!Options)
    return 1;
  std::optional<Supervisor> ActiveSupervisor;
  std::string ErrorMessage;
  try {
    ActiveSupervisor.emplace(*Options, setUpConfinement(*Options));
    publishControlLocator();
  } catch (const std::exception &Exception) {
    ErrorMessage = Exception.what();
  }
  if (!sendMessage(SupervisorSocket, ErrorMessage) || !ActiveSupervisor)
    return 1;
  while (std::optional Spec = receiveMessage<RunSpec>(SupervisorSocket)) {
    RunResult Result;
    try {
      Result = ActiveSupervisor->runCommand(*Spec);
    } catch (const DisconnectedError &) {
      break;
    } catch (const std::exception &Exception) {
      // The state may be inconsistent: exit, so that `fire` starts a new
      // supervisor.
      Result.Reason = Exception.what();
      ActiveSupervisor.reset();
      sendMessage(SupervisorSocket, Result);
      break;
    }
    sendMessage(SupervisorSocket, Result);
  }
  return 0;
}

} // namespace fire
