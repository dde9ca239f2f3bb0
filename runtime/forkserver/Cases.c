// Tracks the case boundaries of a GoogleTest program, which flushes a line at
// the start and the end of each case. One coverage run then gives per-case
// coverage.
#include "abi/Control.h"
#include "forkserver/Server.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/// Distinguishes the test process from death test children; 0 outside main.
static pid_t MainProcessId;
static char ControlPath[4096];
static struct FireControl *CoverageControl;
static uint64_t *CoverageBuffer;
/// Set only with FireReplayGlobals.
static const uint64_t *ReplayTable;
static size_t ReplayCaseCount;

static char CurrentCase[4096]; ///< Empty between cases.
static unsigned StartedCaseCount, InitialiserDepth;
static bool GlobalsChanged;

static uint64_t measureElapsedNs(clockid_t Clock, uint64_t *LastTimeNs) {
  struct timespec CurrentTime;
  clock_gettime(Clock, &CurrentTime);
  uint64_t PreviousTimeNs = *LastTimeNs;
  *LastTimeNs =
      (uint64_t)CurrentTime.tv_sec * 1000000000 + (uint64_t)CurrentTime.tv_nsec;
  return *LastTimeNs - PreviousTimeNs;
}

static void appendRecord(enum FireRecordKind Kind, void *Entries,
                         uint64_t EntryCount) {
  static uint64_t LastCpuNs, LastWallNs;
  struct FireRecord Record = {
      Kind, strlen(CurrentCase), EntryCount,
      measureElapsedNs(CLOCK_PROCESS_CPUTIME_ID, &LastCpuNs),
      measureElapsedNs(CLOCK_MONOTONIC, &LastWallNs)};
  struct iovec Buffers[] = {{&Record, sizeof Record},
                            {CurrentCase, Record.NameSize},
                            {Entries, EntryCount * sizeof(uint64_t)}};
  int File = open(ControlPath, O_WRONLY | O_APPEND | O_CLOEXEC);
  // A missing record would report covered sites as not covered.
  if (writev(File, Buffers, 3) < 0 && CoverageControl)
    abort();
  close(File);
}

/// Moves the coverage table to the event log, and rearms every site.
static void flushCoverage(enum FireRecordKind Kind) {
  if (!CoverageControl)
    return;
  uint64_t *CoverageTable = (uint64_t *)(CoverageControl + 1), EntryCount = 0;
  for (uint64_t I = 0, Size = CoverageControl->CoverageTableSize; I < Size; ++I)
    if (CoverageTable[I])
      CoverageBuffer[EntryCount++] =
          __atomic_exchange_n(&CoverageTable[I], 0, __ATOMIC_RELAXED);
  appendRecord(Kind, CoverageBuffer, EntryCount);
  if (EntryCount && __fire_rearm)
    __fire_rearm();
}

static void checkGlobals(void) {
  if (FireServerFlags & FireTrackGlobals)
    GlobalsChanged =
        GlobalsChanged || !__libc_single_threaded || !fireAreGlobalsUnchanged();
}

/// Called at the start and at the end of each case.
static void recordOrReplayWrites(bool IsCaseStart) {
  if (CoverageControl && !IsCaseStart && !GlobalsChanged &&
      __libc_single_threaded) {
    struct FireGlobalWrite Writes[FireMaxReplayedWrites];
    size_t WriteCount = fireCollectWrites(Writes);
    if (WriteCount)
      appendRecord(FireCaseWrites, Writes, WriteCount * 3);
  }
  if (!ReplayTable || StartedCaseCount > ReplayCaseCount)
    return;
  const struct FireGlobalWrite *Writes =
      (const struct FireGlobalWrite *)(ReplayTable + 1) +
      (StartedCaseCount - 1) * *ReplayTable;
  for (size_t I = 0; I < *ReplayTable; ++I)
    fireSetExpectedValue(Writes[I].Location,
                         IsCaseStart ? Writes[I].OldValue : Writes[I].NewValue,
                         IsCaseStart);
}

void fireEnterMain(void) {
  const char *ControlVariable = getenv("FIRE_CONTROL");
  if (!ControlVariable || !FireServerFlags)
    return;
  strncpy(ControlPath, ControlVariable, sizeof ControlPath - 1);
  MainProcessId = fireGetProcessId();
  if (FireServerFlags & (FireLogCaseCoverage | FireReplayGlobals)) {
    int File = open(ControlPath, O_RDWR);
    struct stat FileStatus;
    if (File < 0 || fstat(File, &FileStatus) != 0)
      abort();
    struct FireControl *ControlBlock =
        mmap(nullptr, FileStatus.st_size, PROT_READ | PROT_WRITE, MAP_SHARED,
             File, 0);
    close(File);
    if (FireServerFlags & FireLogCaseCoverage) {
      CoverageControl = ControlBlock;
      CoverageBuffer = fireReserveMemory(FileStatus.st_size);
      flushCoverage(FireBeforeMain);
    } else {
      ReplayTable = (const uint64_t *)(ControlBlock + 1);
      ReplayCaseCount =
          (FileStatus.st_size - sizeof *ControlBlock - sizeof *ReplayTable) /
          (*ReplayTable * sizeof(struct FireGlobalWrite));
    }
  }
  if (FireServerFlags & FireTrackGlobals)
    fireSnapshotGlobals();
}

void fireLeaveMain(void) {
  if (!MainProcessId || MainProcessId != fireGetProcessId())
    return;
  checkGlobals();
  if ((FireServerFlags & FireTrackGlobals) && !GlobalsChanged)
    appendRecord(FireGlobalsUnchanged, nullptr, 0);
  MainProcessId = 0;
}

/// Returns the text after the last \p Marker in the stdout buffer, or null.
static const char *findLastMarker(const char *Marker) {
  const char *LastMatchEnd = nullptr, *End = stdout->_IO_write_ptr;
  for (const char *Cursor = stdout->_IO_write_base;
       Cursor &&
       (Cursor = memmem(Cursor, End - Cursor, Marker, strlen(Marker)));)
    LastMatchEnd = Cursor += strlen(Marker);
  return LastMatchEnd;
}

static bool hasCaseEndMarker(const char *Marker) {
  const char *Name = findLastMarker(Marker);
  size_t Size = strlen(CurrentCase);
  return Name && (size_t)(stdout->_IO_write_ptr - Name) > Size &&
         memcmp(Name, CurrentCase, Size) == 0 && strchr(" ,\n", Name[Size]);
}

/// Returns whether a case has just failed. Not inlined, because its large frame
/// must be popped before fireFillStack runs.
__attribute__((noinline)) static bool trackCaseBoundaries(void) {
  if (*CurrentCase) {
    bool HasFailed = hasCaseEndMarker("[  FAILED  ] ");
    if (HasFailed || hasCaseEndMarker("[       OK ] ") ||
        hasCaseEndMarker("[  SKIPPED ] ")) {
      flushCoverage(FireInsideCase);
      recordOrReplayWrites(false);
      *CurrentCase = 0;
      checkGlobals();
    }
    return HasFailed;
  }
  const char *Name = findLastMarker("[ RUN      ] ");
  size_t Size = Name ? stdout->_IO_write_ptr - Name : 0;
  if (Size > 1 && Size < sizeof CurrentCase && Name[Size - 1] == '\n') {
    flushCoverage(FireOutsideCases);
    memcpy(CurrentCase, Name, Size - 1);
    CurrentCase[Size - 1] = 0;
    // State that main initialised is the baseline for every case.
    if (StartedCaseCount++ == 0 && (FireServerFlags & FireTrackGlobals)) {
      fireSnapshotGlobals();
      GlobalsChanged = false;
    }
    checkGlobals();
    recordOrReplayWrites(true);
  }
  return false;
}

FIRE_EXPORT int fflush(FILE *Stream) {
  static void *NextFunction;
  bool HasFailed = false, HasStarted = false;
  if (Stream == stdout && MainProcessId &&
      MainProcessId == fireGetProcessId()) {
    int SavedErrno = errno;
    flockfile(stdout);
    unsigned PreviousCaseCount = StartedCaseCount;
    HasFailed = trackCaseBoundaries();
    HasStarted = StartedCaseCount != PreviousCaseCount;
    funlockfile(stdout);
    errno = SavedErrno;
  }
  int Result =
      ((int (*)(FILE *))fireFindNextSymbol(&NextFunction, "fflush"))(Stream);
  if (HasFailed && (FireServerFlags & FireStopAtFailure))
    _exit(1);
  if (HasStarted)
    fireFillStack();
  return Result;
}

// Only the first case to use a local static runs its initialiser, but all cases
// depend on the result.

static void trackInitialiser(bool IsEntering) {
  if (!MainProcessId || !__libc_single_threaded ||
      MainProcessId != fireGetProcessId())
    return;
  int SavedErrno = errno;
  if (IsEntering && InitialiserDepth == 0) {
    flushCoverage(*CurrentCase ? FireInsideCase : FireOutsideCases);
    GlobalsChanged = GlobalsChanged || !fireAreLocalStaticsUnchanged();
  } else if (!IsEntering && InitialiserDepth == 1) {
    flushCoverage(FireOutsideCases);
    if (FireServerFlags & FireTrackGlobals)
      fireSnapshotNewStatics();
  }
  if (IsEntering)
    ++InitialiserDepth;
  else if (InitialiserDepth)
    --InitialiserDepth;
  errno = SavedErrno;
}

/// A C program's plug-in may load a C++ library that RTLD_NEXT does not search.
static void *findGuardFunction(void **CachedAddress, const char *Name) {
  static const char *const Libraries[] = {"libstdc++.so.6", "libc++abi.so.1"};
  for (unsigned I = 0; !fireFindNextSymbol(CachedAddress, Name) && I < 2; ++I) {
    void *Library = dlopen(Libraries[I], RTLD_LAZY | RTLD_NOLOAD);
    *CachedAddress = Library ? dlsym(Library, Name) : nullptr;
  }
  return *CachedAddress;
}

FIRE_EXPORT int __cxa_guard_acquire(void *Guard) {
  static void *NextFunction;
  int MustInitialise =
      ((int (*)(void *))findGuardFunction(&NextFunction, __func__))(Guard);
  if (MustInitialise)
    trackInitialiser(true);
  return MustInitialise;
}

FIRE_EXPORT void __cxa_guard_release(void *Guard) {
  static void *NextFunction;
  trackInitialiser(false);
  ((void (*)(void *))findGuardFunction(&NextFunction, __func__))(Guard);
}

FIRE_EXPORT void __cxa_guard_abort(void *Guard) {
  static void *NextFunction;
  trackInitialiser(false);
  ((void (*)(void *))findGuardFunction(&NextFunction, __func__))(Guard);
}
