// Checks whether a forked child would behave exactly like this process, and
// restores the state that a child cannot share: the working directory and the
// open files.
#include "forkserver/Server.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MaxOpenFiles = 16, MapsBufferSize = 16 << 20 };

static struct Snapshot {
  char WorkingDirectory[PATH_MAX];
  unsigned FileCount;
  struct OpenFile {
    int Descriptor, Flags, ClosesOnExec;
    off_t Offset;
    char Path[PATH_MAX];
  } Files[MaxOpenFiles];
} *CurrentSnapshot;

static ino_t StreamInodes[3];
static bool HasReadTimeOrPid;

static ino_t getInode(int Descriptor) {
  struct stat FileStatus;
  return fstat(Descriptor, &FileStatus) == 0 ? FileStatus.st_ino : 0;
}

__attribute__((constructor)) static void recordStreamInodes(void) {
  for (int Descriptor = 0; Descriptor < 3; ++Descriptor)
    StreamInodes[Descriptor] = getInode(Descriptor);
}

/// Returns false unless \p Descriptor is an original stream, the server socket,
/// or a read-only regular file, which can be reopened.
static bool recordOpenFile(int Descriptor) {
  if (Descriptor == FireServerDescriptor ||
      (Descriptor < 3 && getInode(Descriptor) == StreamInodes[Descriptor]))
    return true;
  struct stat FileStatus;
  int Flags = fcntl(Descriptor, F_GETFL);
  if (fstat(Descriptor, &FileStatus) != 0 || !S_ISREG(FileStatus.st_mode) ||
      !FileStatus.st_nlink || (Flags & O_ACCMODE) != O_RDONLY ||
      CurrentSnapshot->FileCount == MaxOpenFiles)
    return false;
  struct OpenFile *File = &CurrentSnapshot->Files[CurrentSnapshot->FileCount++];
  *File = (struct OpenFile){Descriptor, Flags, fcntl(Descriptor, F_GETFD),
                            lseek(Descriptor, 0, SEEK_CUR)};
  char LinkPath[32];
  snprintf(LinkPath, sizeof LinkPath, "/proc/self/fd/%d", Descriptor);
  return readlink(LinkPath, File->Path, PATH_MAX - 1) > 0 &&
         strncmp(File->Path, "/proc/", 6) != 0;
}

static bool recordOpenFiles(void) {
  char Buffer[2048] __attribute__((aligned(8)));
  int DirectoryDescriptor = open("/proc/self/fd", O_RDONLY | O_DIRECTORY);
  ssize_t Size = getdents64(DirectoryDescriptor, Buffer, sizeof Buffer);
  close(DirectoryDescriptor);
  CurrentSnapshot->FileCount = 0;
  for (ssize_t Offset = 0; Offset < Size;) {
    const struct dirent64 *Entry = (const struct dirent64 *)(Buffer + Offset);
    int Descriptor = (int)strtol(Entry->d_name, nullptr, 10);
    if (Entry->d_name[0] != '.' && Descriptor != DirectoryDescriptor &&
        !recordOpenFile(Descriptor))
      return false;
    Offset += Entry->d_reclen;
  }
  return Size > 0 && getInode(1) == StreamInodes[1] &&
         getInode(2) == StreamInodes[2];
}

/// Ignores the mapping of the control file.
static bool hasWritableSharedMapping(void) {
  char *Maps = fireReserveMemory(MapsBufferSize);
  fireReadFile("/proc/self/maps", Maps, MapsBufferSize - 1);
  unsigned SharedMappingCount = 0;
  for (char *Cursor = Maps; (Cursor = strstr(Cursor, " rw-s ")); ++Cursor)
    ++SharedMappingCount;
  const char *ControlPath = getenv("FIRE_CONTROL");
  bool HasSharedMapping =
      SharedMappingCount > (ControlPath && strstr(Maps, ControlPath) ? 1U : 0U);
  munmap(Maps, MapsBufferSize);
  return HasSharedMapping;
}

static bool hasTimers(void) {
  struct itimerval Timer;
  for (int TimerKind = ITIMER_REAL; TimerKind <= ITIMER_PROF; ++TimerKind)
    if (getitimer(TimerKind, &Timer) != 0 || timerisset(&Timer.it_value))
      return true;
  char Byte;
  return fireReadFile("/proc/self/timers", &Byte, 1);
}

/// Also reads /proc, because libc does not track a sanitizer's threads.
static bool hasThreads(void) {
  struct stat TaskDirectoryStatus;
  return !__libc_single_threaded ||
         stat("/proc/self/task", &TaskDirectoryStatus) != 0 ||
         TaskDirectoryStatus.st_nlink != 3;
}

bool fireTakeSnapshot(bool IsInMain) {
  if (!CurrentSnapshot)
    CurrentSnapshot = fireReserveMemory(sizeof *CurrentSnapshot);
  struct sigaction SigchldAction;
  sigaction(SIGCHLD, nullptr, &SigchldAction);
  siginfo_t ChildInfo;
  return !(IsInMain && HasReadTimeOrPid) && !hasThreads() && !hasTimers() &&
         SigchldAction.sa_handler == SIG_DFL &&
         waitid(P_ALL, 0, &ChildInfo, WEXITED | WNOHANG | WNOWAIT) < 0 &&
         getcwd(CurrentSnapshot->WorkingDirectory, PATH_MAX) &&
         recordOpenFiles() && !hasWritableSharedMapping();
}

bool fireRestoreSnapshot(const int OutputDescriptors[2]) {
  bool Succeeded = chdir(CurrentSnapshot->WorkingDirectory) == 0;
  for (int I = 0; I < 2; ++I) {
    Succeeded = Succeeded && dup2(OutputDescriptors[I], I + 1) >= 0;
    close(OutputDescriptors[I]);
    StreamInodes[I + 1] = getInode(I + 1);
  }
  for (unsigned I = 0; Succeeded && I < CurrentSnapshot->FileCount; ++I) {
    const struct OpenFile *File = &CurrentSnapshot->Files[I];
    int NewDescriptor = open(File->Path, File->Flags);
    Succeeded = NewDescriptor >= 0 &&
                lseek(NewDescriptor, File->Offset, SEEK_SET) >= 0 &&
                dup3(NewDescriptor, File->Descriptor,
                     File->ClosesOnExec ? O_CLOEXEC : 0) >= 0;
    close(NewDescriptor);
  }
  return Succeeded;
}

// A program that has read the time or its process id would see inconsistent
// values after a fork.

static void recordTimeOrPidQuery(const void *Caller) {
  Dl_info CallerModule, RuntimeModule;
  HasReadTimeOrPid = HasReadTimeOrPid || !__fire_rearm ||
                     !dladdr(Caller, &CallerModule) ||
                     !dladdr(__fire_rearm, &RuntimeModule) ||
                     CallerModule.dli_fbase != RuntimeModule.dli_fbase;
}

#define INTERPOSE_QUERY(Type, Name, Parameters, ...)                           \
  FIRE_EXPORT Type Name Parameters {                                           \
    static void *Next;                                                         \
    if (FireServerFlags & FireServeAtInjection)                                \
      recordTimeOrPidQuery(__builtin_return_address(0));                       \
    return ((__typeof__(Name) *)fireFindNextSymbol(&Next, #Name))(             \
        __VA_ARGS__);                                                          \
  }

INTERPOSE_QUERY(int, clock_gettime, (clockid_t Clock, struct timespec *Time),
                Clock, Time)
INTERPOSE_QUERY(int, gettimeofday, (struct timeval * Time, void *Zone), Time,
                Zone)
INTERPOSE_QUERY(int, timespec_get, (struct timespec * Time, int Base), Time,
                Base)
INTERPOSE_QUERY(time_t, time, (time_t *Time), Time)
INTERPOSE_QUERY(clock_t, times, (struct tms * ProcessTimes), ProcessTimes)
INTERPOSE_QUERY(clock_t, clock, (void))
INTERPOSE_QUERY(pid_t, getpid, (void))
