// fire-keeper COMMAND...: starts the command, adopts its orphans and reaps them
// all, so that the kernel's totals cover the whole tree. It is a separate
// program because a child inherits its parent's RSS as its high-water mark.
#include "monitor/Subreaper.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static struct SubreaperReport Report;
static pid_t CommandPid;

static int64_t getNanoseconds(void) {
  struct timespec Time;
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return Time.tv_sec * 1000000000LL + Time.tv_nsec;
}

static void sendReport(void) {
  send(SubreaperChannel, &Report, sizeof Report, MSG_NOSIGNAL);
}

static void handleChildSignal(int Signal) { (void)Signal; }

/// Returns true if any child is still running.
static bool reapChildren(void) {
  int Status;
  pid_t Child;
  while ((Child = waitpid(-1, &Status, WNOHANG | __WALL)) > 0)
    if (Child == CommandPid) {
      Report.Status = Status;
      CommandPid = 0;
    }
  return Child == 0;
}

/// The PID of an unreaped child cannot be reused, so this has no race.
static void signalChildren(int Signal) {
  FILE *List = fopen("/proc/thread-self/children", "re");
  if (!List)
    return;
  for (int Child; fscanf(List, "%d", &Child) == 1;)
    kill(Child, Signal);
  fclose(List);
}

/// Grandchildren are reparented to this process as their parents exit. A child
/// that has changed its user ID cannot be killed, so the wait has a timeout.
static void terminateChildren(const sigset_t *WaitMask) {
  int64_t GraceDeadline = getNanoseconds() + 1000000000;
  while (reapChildren() && getNanoseconds() < GraceDeadline + 30000000000) {
    int64_t RemainingTime = GraceDeadline - getNanoseconds();
    signalChildren(RemainingTime > 0 ? SIGTERM : SIGKILL);
    struct timespec Timeout = {0, RemainingTime > 0 ? RemainingTime : 10000000};
    ppoll(nullptr, 0, &Timeout, WaitMask);
  }
}

int main(int Argc, char **Argv) {
  if (Argc < 2 || fcntl(SubreaperChannel, F_SETFD, FD_CLOEXEC) != 0) {
    fputs("fire-keeper is started by fire monitor and fire compare\n", stderr);
    return 2;
  }
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // Block signals to survive Ctrl-C and clean up after the monitor exits.
  sigset_t AllSignals, InheritedMask, WaitMask;
  sigfillset(&AllSignals);
  sigprocmask(SIG_SETMASK, &AllSignals, &InheritedMask);
  WaitMask = AllSignals;
  sigdelset(&WaitMask, SIGCHLD);
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = handleChildSignal},
            nullptr);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setsigmask(&Attributes, &InheritedMask);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSIGMASK);

  Report.Nanoseconds = getNanoseconds();
  Report.StartError = posix_spawnp(&CommandPid, Argv[1], nullptr, &Attributes,
                                   Argv + 1, environ);
  sendReport();
  struct pollfd Monitor = {SubreaperChannel, POLLIN, 0};
  while (reapChildren() && CommandPid &&
         ppoll(&Monitor, 1, nullptr, &WaitMask) <= 0) {
  }
  Report.Nanoseconds = getNanoseconds();
  terminateChildren(&WaitMask);
  getrusage(RUSAGE_CHILDREN, &Report.ResourceUsage);
  sendReport();
  // The monitor still has to read the I/O totals from /proc.
  for (char Byte; recv(SubreaperChannel, &Byte, 1, 0) > 0;) {
  }
  return 0;
}
