// Reads the process's faults from the environment: FIRE_CONTROL when `fire`
// runs the process, or FIRE_FAULT otherwise.
#include "core/Model.h"
#include "core/Runtime.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { IdLength = 12 };

static struct FireControl PrivateControl;
struct FireControl *FireActiveControl = &PrivateControl;

static char RequestedId[IdLength + 1];
static bool IsInitialized, IsIdValid, IsLoggingEnabled;

void fireExitWithError(const char *Message, const char *Detail) {
  dprintf(STDERR_FILENO, "fire: error: %s '%s'\n", Message, Detail);
  FireActiveControl->IsRefused = 1;
  _exit(2);
}

static void *mapFile(const char *Path, bool IsWritable, size_t *Size) {
  int Fd = open(Path, (IsWritable ? O_RDWR : O_RDONLY) | O_CLOEXEC);
  if (Fd < 0)
    return nullptr;
  struct stat Status;
  *Size = fstat(Fd, &Status) == 0 ? Status.st_size : 0;
  void *Memory =
      *Size ? mmap(nullptr, *Size, PROT_READ | (IsWritable ? PROT_WRITE : 0),
                   MAP_SHARED, Fd, 0)
            : MAP_FAILED;
  close(Fd);
  return Memory == MAP_FAILED ? nullptr : Memory;
}

static void rejectId(const char *Id) {
  fireExitWithError("FIRE_FAULT names no fault of this program:", Id);
}

static struct FireControl *mapControlFile(const char *Path) {
  size_t Size = 0;
  struct FireControl *SharedControl = mapFile(Path, true, &Size);
  if (!SharedControl || Size < sizeof *SharedControl ||
      SharedControl->Version != FireControlVersion)
    fireExitWithError("cannot use the FIRE_CONTROL file", Path);
  return SharedControl;
}

/// Shows that the program is FIRE's build, although it links no site.
__attribute__((destructor(101))) static void reportUninstrumentedProcess(void) {
  const char *Path = IsInitialized ? nullptr : fireFindControlPath();
  if (Path && access(Path, W_OK) == 0)
    ++mapControlFile(Path)->UninstrumentedCount;
}

void fireInitialize(void) {
  if (IsInitialized)
    return;
  IsInitialized = true;
  IsLoggingEnabled = getenv("FIRE_LOG") != nullptr;
  const char *Path = fireFindControlPath(), *Id = getenv("FIRE_FAULT");
  if (Path) {
    struct FireControl *SharedControl = mapControlFile(Path);
    if (SharedControl->IsForBuild && fireIsListingTests())
      return;
    fireArmFaults(SharedControl);
    fireApplyScriptDirective(Path);
  } else if (Id && *Id) {
    if (strlen(Id) != IdLength || strspn(Id, "0123456789abcdef") != IdLength)
      rejectId(Id);
    memcpy(RequestedId, Id, IdLength);
    fireArmFaults(&PrivateControl);
  }
}

static void addFault(const struct FireFault *Fault) {
  IsIdValid = true;
  for (unsigned I = 0; I < PrivateControl.FaultCount; ++I)
    if (memcmp(&PrivateControl.Faults[I].SiteId, &Fault->SiteId,
               sizeof Fault->SiteId) == 0)
      return;
  if (PrivateControl.FaultCount < FireMaxFaults) {
    PrivateControl.Faults[PrivateControl.FaultCount++] = *Fault;
    fireResetProbes();
  }
}

/// The fault may be in another program of the tree, or in a plug-in that is not
/// loaded yet, so only the tree's id list can prove an id invalid.
static void validateIdAgainstList(const char *Path) {
  size_t Size = 0;
  void *IdList = mapFile(Path, false, &Size);
  if (!IdList)
    return;
  if (!memmem(IdList, Size, RequestedId, IdLength))
    rejectId(RequestedId);
  IsIdValid = true;
  munmap(IdList, Size);
}

/// Without the id list, the id can be validated only at exit.
__attribute__((destructor(101))) static void validateIdAtExit(void) {
  if (*RequestedId && !IsIdValid) {
    fflush(nullptr);
    rejectId(RequestedId);
  }
}

void fireLoadFaults(const struct __fire_file *File) {
  if (!*RequestedId)
    return;
  uint64_t Id = strtoull(RequestedId, nullptr, 16);
  for (unsigned Slot = 0; Id && Slot < File->__slots; ++Slot)
    if (File->__sites[Slot] == Id)
      addFault(&(struct FireFault){.SiteId = Id});
  const uint64_t *Entry = File->__faults;
  for (unsigned I = 0; I < File->__fault_count; ++I) {
    struct FireFault Fault;
    memcpy(&Fault, Entry + 1, sizeof Fault);
    if (*Entry == Id)
      addFault(&Fault);
    Entry += 1 + sizeof Fault / sizeof *Entry;
  }
  if (!IsIdValid)
    validateIdAgainstList(File->__id_list);
}

void fireLogInjection(const struct FireFault *Fault,
                      const struct FireSample *Sample) {
  if (!IsLoggingEnabled)
    return;
  char Text[128];
  fireFormatSample(Sample, Text, sizeof Text);
  dprintf(STDERR_FILENO, "fire: %012" PRIx64 ": %s\n", Fault->SiteId, Text);
}
