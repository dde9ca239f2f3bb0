#include "exec/Spawn.h"

#include "support/Environment.h"
#include "support/Error.h"

#include <csignal>
#include <fcntl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace fire {

void initializeInheritedState() {
  for (int Signal = 1; Signal < NSIG; ++Signal)
    signal(Signal, SIG_DFL);
  // A core dump to a pipe is suppressed by a limit of 1, not 0.
  rlim_t CoreLimit =
      readFileOrEmpty("/proc/sys/kernel/core_pattern").starts_with('|');
  rlimit ZeroLimit{0, 0}, MinLimit{CoreLimit, CoreLimit};
  if (setrlimit(RLIMIT_CORE, &MinLimit) != 0)
    setrlimit(RLIMIT_CORE, &ZeroLimit);
  // Disable ASLR, so that an invalid pointer has the same target in every run.
  personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
  // Make the OOM killer select an experiment first.
  tryWriteFile("/proc/self/oom_score_adj", "1000");
}

void publishControlLocator() {
  rlimit Limit{};
  getrlimit(RLIMIT_LOCKS, &Limit);
  Limit.rlim_cur = FireLocatorBase + getpid();
  setrlimit(RLIMIT_LOCKS, &Limit);
}

void setKernelLimits(pid_t ProcessId, const ResourceLimits &Limits,
                     bool IsInNamespace) {
  auto SetSoftLimit = [&](decltype(RLIMIT_FSIZE) Resource, uint64_t Value) {
    rlimit Limit{};
    prlimit(ProcessId, Resource, nullptr, &Limit);
    Limit.rlim_cur =
        std::min<rlim_t>(Value ? Value : RLIM_INFINITY, Limit.rlim_max);
    prlimit(ProcessId, Resource, &Limit, nullptr);
  };
  // Higher than LimitMonitor's limits, so that it detects the violation.
  SetSoftLimit(RLIMIT_FSIZE, Limits.DiskBytes * 2);
  // Outside a namespace, RLIMIT_NPROC would count all of the user's processes.
  if (IsInNamespace)
    SetSoftLimit(RLIMIT_NPROC, Limits.ProcessCount * 4);
}

static std::vector<std::string>
makeEnvironment(const RunSpec &Spec, unsigned ServerFlags,
                const SandboxFilesystem &Filesystem) {
  EnvironmentMap Variables = getEnvironment();
  Variables.erase("FIRE_FAULT");
  Variables["TMPDIR"] = Filesystem.TemporaryDirectory;
  Variables["PWD"] = Spec.Directory;
  applyEnvironmentChanges(Variables, Spec.Environment);
  Variables["FIRE_CONTROL"] = Filesystem.ControlFilePath;
  if (Spec.Attachment)
    Variables["FIRE_OUTPUT"] = Filesystem.TemporaryDirectory / AttachmentName;
  auto AppendToList = [&](const char *Name, const std::string &Element) {
    std::string &List = Variables[Name];
    List += List.empty() ? Element : ':' + Element;
  };
  // The loader splits LD_PRELOAD at spaces.
  if (fs::path Library = getInstallPrefix() / "lib/libfire-private-tmp.so";
      !Filesystem.SharedFileDirectory.empty()) {
    if (Library.native().contains(' ')) {
      AppendToList("LD_LIBRARY_PATH", Library.parent_path());
      Library = Library.filename();
    }
    AppendToList("LD_PRELOAD", Library);
    AppendToList("ASAN_OPTIONS", "verify_asan_link_order=0");
    Variables["FIRE_PRIVATE_TMP"] = Filesystem.SharedFileDirectory;
  }
  if (ServerFlags) {
    AppendToList("LD_PRELOAD",
                 fmt::format("/proc/self/fd/{}", int(FireLibraryDescriptor)));
    AppendToList("ASAN_OPTIONS", "verify_asan_link_order=0");
    // Resolve symbols once at startup, instead of in every child and on the
    // program's stack.
    if ((ServerFlags & (FireServeBeforeMain | FireServeAtInjection |
                        FireFillStack | FireTrackGlobals)) &&
        Variables.emplace("LD_BIND_NOW", "1").second)
      ServerFlags |= FireAddedBindNow;
    Variables[FIRE_SERVER_VARIABLE] = std::to_string(ServerFlags);
  }
  return formatEnvironment(Variables);
}

static bool redirectStreams(const RunSpec &Spec, const SpawnOptions &Options,
                            int LibraryDescriptor) {
  if (Spec.IsInteractive) {
    // Make the command the foreground job, so that only it receives Ctrl-C.
    signal(SIGTTOU, SIG_IGN);
    if (isatty(STDIN_FILENO) && setpgid(0, 0) == 0)
      tcsetpgrp(STDIN_FILENO, getpid());
    return signal(SIGTTOU, SIG_DFL) != SIG_ERR;
  }
  auto Redirect = [](int SourceDescriptor, int TargetDescriptor) {
    return SourceDescriptor < 0 ||
           dup2(SourceDescriptor, TargetDescriptor) == TargetDescriptor;
  };
  return setpgid(0, 0) == 0 &&
         Redirect(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) &&
         Redirect(Options.StdoutDescriptor, STDOUT_FILENO) &&
         Redirect(Options.StderrDescriptor, STDERR_FILENO) &&
         Redirect(Options.Channel, STDERR_FILENO + 1) &&
         Redirect(Options.ServerSocket, FireServerDescriptor) &&
         Redirect(LibraryDescriptor, FireLibraryDescriptor);
}

pid_t spawnCommand(const RunSpec &Spec, unsigned ServerFlags,
                   const SpawnOptions &Options,
                   const SandboxFilesystem &Filesystem,
                   const ProcessRestrictions &Restrictions) {
  static const fs::path LibraryPath =
      getInstallPrefix() / "lib/libfire-forkserver.so";
  FileDescriptor LibraryDescriptor;
  if (ServerFlags)
    LibraryDescriptor = FileDescriptor(
        checkSyscall(open(LibraryPath.c_str(), O_RDONLY | O_CLOEXEC),
                     "open " + LibraryPath.string()));
  std::vector<std::string> Entries =
      makeEnvironment(Spec, ServerFlags, Filesystem);
  std::vector<char *> Environment = makePointerArray(Entries),
                      Arguments = makePointerArray(Spec.Arguments);
  auto [ParentSocket, ChildSocket] = makeSocketPair();
  bool IsInNamespace = getpid() == 1;
  pid_t Child = checkSyscall(fork(), "fork");
  if (Child == 0) {
    sigset_t EmptyMask;
    sigemptyset(&EmptyMask);
    sigprocmask(SIG_SETMASK, &EmptyMask, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setKernelLimits(0, Spec.Limits, IsInNamespace);
    environ = Environment.data();
    if (redirectStreams(Spec, Options, LibraryDescriptor.get()) &&
        chdir(Spec.Directory.c_str()) == 0 && Restrictions.applyToProcess())
      execvp(Options.ProgramPath.empty() ? Arguments[0]
                                         : Options.ProgramPath.c_str(),
             Arguments.data());
    _exit(write(ChildSocket.get(), &errno, sizeof errno) > 0);
  }
  ChildSocket = FileDescriptor();
  if (int ChildErrno = 0;
      read(ParentSocket.get(), &ChildErrno, sizeof ChildErrno) > 0) {
    errno = ChildErrno;
    throwSystemError(
        fmt::format("start {} in {}", Arguments[0], Spec.Directory));
  }
  return Child;
}

} // namespace fire
