#include "forkserver/State.h"

#include <fcntl.h>
#include <fenv.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

static void addToHash(uint64_t *Hash, uint64_t Value) {
  *Hash = (*Hash ^ Value) * 0x100000001b3;
}

static void addBytesToHash(uint64_t *Hash, const void *Bytes, size_t Size) {
  for (size_t I = 0; I < Size; ++I)
    addToHash(Hash, ((const unsigned char *)Bytes)[I]);
}

static void hashSignals(uint64_t *Hash) {
  sigset_t Blocked = {};
  sigprocmask(SIG_BLOCK, nullptr, &Blocked);
  addBytesToHash(Hash, &Blocked, NSIG / CHAR_BIT);
  for (int Signal = 1; Signal < 32; ++Signal) {
    struct sigaction Action = {};
    sigaction(Signal, nullptr, &Action);
    addToHash(Hash, (uintptr_t)Action.sa_handler);
  }
  struct itimerval Timer = {};
  getitimer(ITIMER_REAL, &Timer);
  addToHash(Hash, timerisset(&Timer.it_value));
}

static void hashDescriptors(uint64_t *Hash) {
  for (int Descriptor = 0; Descriptor < 3; ++Descriptor) {
    struct stat FileStatus = {};
    fstat(Descriptor, &FileStatus);
    addToHash(Hash, FileStatus.st_ino);
  }
  int LowestUnused = fcntl(1, F_DUPFD_CLOEXEC, 0);
  close(LowestUnused);
  addToHash(Hash, LowestUnused);
}

uint64_t fireHashProcessAttributes(void) {
  uint64_t Hash = 1;
  char WorkingDirectory[PATH_MAX];
  if (getcwd(WorkingDirectory, sizeof WorkingDirectory))
    addBytesToHash(&Hash, WorkingDirectory, strlen(WorkingDirectory));
  for (char **Entry = environ; Entry && *Entry; ++Entry)
    addToHash(&Hash, (uintptr_t)*Entry);
  mode_t Mask = umask(0);
  umask(Mask);
  addToHash(&Hash, Mask);
  addToHash(&Hash, fegetround());
  addToHash(&Hash, fegetexcept());
  addToHash(&Hash, (uintptr_t)uselocale(nullptr));
  for (int Resource = 0; Resource < RLIMIT_NLIMITS; ++Resource) {
    struct rlimit Limit = {};
    getrlimit(Resource, &Limit);
    addToHash(&Hash, Limit.rlim_cur);
  }
  hashSignals(&Hash);
  hashDescriptors(&Hash);
  return Hash;
}
