#include "support/Process.h"

#include "support/Environment.h"
#include "support/Error.h"
#include "support/WaitStatus.h"

#include <algorithm>
#include <array>
#include <csignal>

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fire {

/// Unlike a pipe, a memfd never blocks the writer, so no polling is needed.
static FileDescriptor createMemoryFile(std::string_view Contents = {}) {
  FileDescriptor File(memfd_create("fire", MFD_CLOEXEC));
  if (!File || pwrite(File.get(), Contents.data(), Contents.size(), 0) !=
                   static_cast<ssize_t>(Contents.size()))
    throwSystemError("create an in-memory file with memfd_create");
  return File;
}

static std::string readContents(const FileDescriptor &File) {
  return readFile(fmt::format("/proc/self/fd/{}", File.get()));
}

static std::vector<std::string>
buildEnvironment(const std::vector<std::string> &Overrides) {
  EnvironmentMap Variables = getEnvironment();
  applyEnvironmentChanges(Variables, Overrides);
  return formatEnvironment(Variables);
}

/// Unlike posix_spawn, ties the child's lifetime to the calling thread: a child
/// of a killed process must not write to the workspace of the next run.
static pid_t startChild(const ProcessSpec &Spec,
                        std::vector<std::string> &Environment,
                        std::array<int, 3> Streams) {
  auto Args = makePointerArray(Spec.Args),
       Variables = makePointerArray(Environment);
  pid_t ParentPid = getpid();
  int ExecError = 0;
  auto RunChild = [&] {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int I = 0; I < 3; ++I)
      dup2(Streams[I], I);
    // The child must receive SIGINT even if this thread blocks it.
    sigset_t EmptyMask;
    sigemptyset(&EmptyMask);
    sigprocmask(SIG_SETMASK, &EmptyMask, nullptr);
    if (getppid() == ParentPid && (Spec.WorkingDirectory.empty() ||
                                   chdir(Spec.WorkingDirectory.c_str()) == 0))
      execvpe(Args[0], Args.data(), Variables.data());
    ExecError = errno;
    _exit(127);
  };
  // For a script with no interpreter line, execvpe copies Args to the stack.
  std::vector<std::max_align_t> Stack(2048 + Args.size());
  pid_t ChildPid = clone(
      [](void *Function) {
        (*static_cast<decltype(RunChild) *>(Function))();
        return 0;
      },
      std::to_address(Stack.end()), CLONE_VM | CLONE_VFORK | SIGCHLD,
      &RunChild);
  if (ExecError) {
    waitpid(ChildPid, nullptr, 0);
    errno = ExecError;
  }
  if (ChildPid < 0 || ExecError)
    throwSystemError("run " + Spec.Args.at(0));
  return ChildPid;
}

ProcessResult runProcess(const ProcessSpec &Spec,
                         const std::function<int(int)> &WaitForProcess) {
  bool ShouldCapture = Spec.LogFile.empty();
  FileDescriptor Input = createMemoryFile(Spec.Input),
                 Errors = createMemoryFile();
  FileDescriptor Output =
      ShouldCapture
          ? createMemoryFile()
          : FileDescriptor(open(Spec.LogFile.c_str(),
                                O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC,
                                0666));
  if (!Output)
    throwSystemError("write " + Spec.LogFile.string());
  std::vector<std::string> Overrides = Spec.Environment;
  if (!Spec.WorkingDirectory.empty())
    Overrides.push_back("PWD=" + fs::absolute(Spec.WorkingDirectory).string());
  std::vector<std::string> Environment = buildEnvironment(Overrides);

  pid_t ChildPid = startChild(
      Spec, Environment,
      {Input.get(), Output.get(), (ShouldCapture ? Errors : Output).get()});

  int Status = WaitForProcess ? WaitForProcess(ChildPid) : 0;
  while (!WaitForProcess && waitpid(ChildPid, &Status, 0) < 0)
    if (errno != EINTR)
      throwSystemError("wait for " + Spec.Args[0]);
  ProcessResult Result{WaitStatus(Status).getShellStatus()};
  if (ShouldCapture) {
    Result.Output = readContents(Output);
    Result.ErrorOutput = readContents(Errors);
  }
  return Result;
}

std::vector<std::string> makeShellArgs(const std::string &Command) {
  return {"/bin/sh", "-c", Command};
}

std::string_view getLastLines(std::string_view Text, size_t LineCount) {
  for (size_t Offset = Text.size() - Text.ends_with('\n'); Offset > 0; --Offset)
    if (Text[Offset - 1] == '\n' && --LineCount == 0)
      return Text.substr(Offset);
  return Text;
}

} // namespace fire
