// Supports test scripts: logs the programs that a script starts, and overrides
// one program's exit status to detect whether the script checks it.
#include "abi/Protocol.h"
#include "core/Model.h"
#include "core/Runtime.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

uint64_t FireExecutionHash;

static pid_t OwnerPid; ///< Distinguishes the program from its forks.
static char *LogPath;
static int ForcedExitStatus;

static void appendRecord(enum FireRecordKind Kind, void *Text, size_t Size,
                         void *Payload, size_t PayloadSize) {
  struct FireRecord Record = {Kind, Size, PayloadSize / sizeof(uint64_t)};
  struct iovec Buffers[] = {
      {&Record, sizeof Record}, {Text, Size}, {Payload, PayloadSize}};
  int LogFd = open(LogPath, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (writev(LogFd, Buffers, 3) < 0)
    fireExitWithError("cannot append to the FIRE_CONTROL file", LogPath);
  close(LogFd);
}

static void handleProcessExit(int Status, void *Unused) {
  (void)Unused;
  if (getpid() != OwnerPid)
    return;
  if (ForcedExitStatus) {
    fflush(nullptr);
    _exit(ForcedExitStatus);
  }
  struct FireProgramEnd EndRecord = {OwnerPid, Status, FireExecutionHash};
  if (LogPath)
    appendRecord(FireProgramEnded, nullptr, 0, &EndRecord, sizeof EndRecord);
}

/// Whether stdin is /dev/null and only the three standard descriptors are open.
static bool isStandalone(void) {
  struct stat StdinStatus, DevNullStatus;
  DIR *FdDirectory = opendir("/proc/self/fd");
  unsigned EntryCount = 0;
  while (FdDirectory && readdir(FdDirectory))
    ++EntryCount;
  if (FdDirectory)
    closedir(FdDirectory);
  // The other three entries are ".", ".." and FdDirectory's descriptor.
  return EntryCount == 6 && fstat(STDIN_FILENO, &StdinStatus) == 0 &&
         stat("/dev/null", &DevNullStatus) == 0 &&
         S_ISCHR(StdinStatus.st_mode) &&
         StdinStatus.st_rdev == DevNullStatus.st_rdev;
}

static uint64_t combineHash(uint64_t Hash, uint64_t Value) {
  Hash ^= Value;
  return fireGenerateRandom(&Hash);
}

/// Writes the executable path, working directory and arguments to \p Stream as
/// null-terminated strings. Returns the number of strings.
static uint64_t writeCommand(FILE *Stream) {
  char Path[PATH_MAX];
  fprintf(Stream, "%s%c", realpath("/proc/self/exe", Path) ? Path : "", 0);
  fprintf(Stream, "%s%c", getcwd(Path, sizeof Path) ? Path : "", 0);
  uint64_t StringCount = 2;
  FILE *CmdlineFile = fopen("/proc/self/cmdline", "re");
  for (int Byte; CmdlineFile && (Byte = getc(CmdlineFile)) != EOF;)
    StringCount += putc(Byte, Stream) == 0;
  if (CmdlineFile)
    fclose(CmdlineFile);
  return StringCount;
}

void fireApplyScriptDirective(const char *ControlPath) {
  const char *Directive = getenv(FIRE_SCRIPT_VARIABLE);
  char *Bytes = nullptr;
  size_t Size = 0;
  FILE *Stream = Directive ? open_memstream(&Bytes, &Size) : nullptr;
  if (!Stream)
    return;
  OwnerPid = getpid();
  struct FireProgramStart StartRecord = {OwnerPid, 0, writeCommand(Stream),
                                         isStandalone()};
  fflush(Stream);
  for (size_t I = 0; I < Size; ++I)
    StartRecord.Key = combineHash(StartRecord.Key, (unsigned char)Bytes[I]);
  for (char **Variable = environ; *Variable; ++Variable)
    fprintf(Stream, "%s%c", *Variable, 0);
  fclose(Stream);

  char *StatusText = nullptr;
  if (strcmp(Directive, "log") == 0) {
    LogPath = strdup(ControlPath);
    appendRecord(FireProgramStarted, Bytes, Size, &StartRecord,
                 sizeof StartRecord);
  } else if (strcmp(Directive, "mute") == 0) {
    int DevNullFd = open("/dev/null", O_WRONLY);
    if (DevNullFd < 0)
      fireExitWithError("cannot open", "/dev/null");
    dup2(DevNullFd, STDOUT_FILENO);
    dup2(DevNullFd, STDERR_FILENO);
    close(DevNullFd);
  } else if (strtoull(Directive, &StatusText, 10) == StartRecord.Key) {
    ForcedExitStatus = (int)strtol(StatusText, nullptr, 10);
  }
  free(Bytes);

  static const int Resources[] = {RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA,
                                  RLIMIT_NOFILE, RLIMIT_STACK};
  for (size_t I = 0; I < sizeof Resources / sizeof *Resources; ++I) {
    struct rlimit Limit = {0};
    getrlimit(Resources[I], &Limit);
    FireExecutionHash = combineHash(FireExecutionHash, Limit.rlim_cur);
  }
  on_exit(handleProcessExit, nullptr);
}
