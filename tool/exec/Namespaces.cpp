// Moves the supervisor to new user, PID, mount, IPC and network namespaces.
#include "exec/Supervisor.h"
#include "support/Error.h"

#include <csignal>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fire {

static void startLoopback() {
  FileDescriptor Socket(socket(AF_INET, SOCK_DGRAM, 0));
  ifreq Request{.ifr_ifrn = {"lo"}};
  Request.ifr_flags = IFF_UP;
  checkSyscall(ioctl(Socket.get(), SIOCSIFFLAGS, &Request),
               "bring up the loopback interface");
  // Disable TIME_WAIT, so that ports are free for the next experiment.
  if (!tryWriteFile("/proc/sys/net/ipv4/tcp_max_tw_buckets", "0"))
    throwSystemError("set up the private network");
}

/// A fallback for root, which is exempt from RLIMIT_NPROC. Before Linux 6.14,
/// pid_max is system-wide.
static void limitProcessIds() {
  utsname SystemInfo;
  std::pair KernelVersion{0, 0};
  if (uname(&SystemInfo) == 0 &&
      sscanf(SystemInfo.release, "%d.%d", &KernelVersion.first,
             &KernelVersion.second) == 2 &&
      KernelVersion >= std::pair(6, 14))
    tryWriteFile("/proc/sys/kernel/pid_max", "16384");
}

void enterNamespaces(const SandboxOptions &Options) {
  PortForwarder Forwarder(Options);
  uid_t UserId = geteuid();
  gid_t GroupId = getegid();
  checkSyscall(unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID |
                       CLONE_NEWIPC | (Options.Network ? 0 : CLONE_NEWNET)),
               "create namespaces");
  if (!tryWriteFile("/proc/self/setgroups", "deny") ||
      !tryWriteFile("/proc/self/uid_map", fmt::format("{0} {0} 1", UserId)) ||
      !tryWriteFile("/proc/self/gid_map", fmt::format("{0} {0} 1", GroupId)))
    throwSystemError("map the user into a namespace");
  if (!Options.Network)
    startLoopback();
  Forwarder.openListeners();
  pid_t Child = checkSyscall(fork(), "fork");
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getpid() == 1)
      limitProcessIds();
    return;
  }
  close(SupervisorSocket);
  waitpid(Child, nullptr, 0);
  _exit(0);
}

} // namespace fire
