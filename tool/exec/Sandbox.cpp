#include "exec/Sandbox.h"

#include "exec/Supervisor.h"
#include "exec/Transport.h"
#include "support/Error.h"

#include <spawn.h>
#include <sys/personality.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fire {

fs::path getControlFilePath(const SandboxOptions &Options) {
  return Options.Kind == Confinement::Namespaces
             ? "/dev/.fire/control"
             : fs::path(Options.WorkDirectory) / "control";
}

bool canDisableAddressRandomization() {
  int Persona = personality(0xffffffff);
  bool IsAllowed = personality(Persona | ADDR_NO_RANDOMIZE) != -1;
  personality(Persona);
  return IsAllowed;
}

Sandbox::Sandbox(SandboxOptions Options) : Options(std::move(Options)) {
  startSupervisor();
}

Sandbox::~Sandbox() { stopSupervisor(); }

void Sandbox::startSupervisor() {
  fs::create_directories(Options.WorkDirectory);
  auto [ParentSocket, ChildSocket] = makeSocketPair();
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, ChildSocket.get(),
                                   SupervisorSocket);
  posix_spawn_file_actions_addclosefrom_np(&Actions, SupervisorSocket + 1);
  fs::path ControlFilePath = getControlFilePath(Options);
  const char *Arguments[] = {"fire", SupervisorArgument.data(),
                             ControlFilePath.c_str(), nullptr};
  errno = posix_spawn(&SupervisorProcessId, "/proc/self/exe", &Actions, nullptr,
                      const_cast<char **>(Arguments), environ);
  posix_spawn_file_actions_destroy(&Actions);
  if (errno)
    throwSystemError("start a sandbox");
  Socket = std::move(ParentSocket);
  ChildSocket = FileDescriptor();
  sendMessage(Socket.get(), Options);
  std::string ErrorMessage = receiveMessage<std::string>(Socket.get())
                                 .value_or("supervisor exited during startup");
  if (!ErrorMessage.empty()) {
    stopSupervisor();
    throwError("the sandbox {}", ErrorMessage);
  }
}

void Sandbox::stopSupervisor() {
  if (!Socket)
    return;
  Socket = FileDescriptor();
  waitpid(SupervisorProcessId, nullptr, 0);
}

RunResult Sandbox::runWithChannel(RunSpec Spec, FileDescriptor Channel) {
  try {
    if (!Socket)
      startSupervisor();
  } catch (const std::exception &Exception) {
    return {.Reason = Exception.what()};
  }
  HasPersistentProcesses = Spec.KeepsProcesses;
  Spec.HasChannel = bool(Channel);
  sendMessage(Socket.get(), Spec);
  if (FileDescriptor OwnedChannel = std::move(Channel))
    sendBytes(Socket.get(), "+", std::array{OwnedChannel.get()});
  RunResult Result =
      receiveMessage<RunResult>(Socket.get())
          .value_or(RunResult{
              .Reason = "the sandbox supervisor exited unexpectedly"});
  if (Result.Termination == TerminationKind::Failed && !Result.Reason.empty())
    stopSupervisor();
  return Result;
}

void Sandbox::endExperiment() {
  if (HasPersistentProcesses)
    runCommand({});
}

} // namespace fire
