// Tracks the rewritten files of the process, and sets their guard and probe
// slots from the active control block.
#include "core/Model.h"
#include "core/Runtime.h"

#include <errno.h>
#include <string.h>
#include <time.h>

/// The list ends at Sentinel, so a null link marks an unbound file.
static struct __fire_file Sentinel, *BoundFiles = &Sentinel;

static bool IsRetired[FireMaxFaults];

uint64_t fireGetMonotonicNs(void) {
  struct timespec CurrentTime;
  clock_gettime(CLOCK_MONOTONIC, &CurrentTime);
  return (uint64_t)CurrentTime.tv_sec * 1000000000 +
         (uint64_t)CurrentTime.tv_nsec;
}

static unsigned char getSlotState(uint64_t SiteId) {
  if (FireActiveControl->CoverageTableSize)
    return FireAwaitingHit;
  for (unsigned I = 0; I < FireActiveControl->FaultCount; ++I)
    if (FireActiveControl->Faults[I].SiteId == SiteId && !IsRetired[I])
      return FireActive + I;
  return FireOff;
}

/// Skips the write if \p State is unchanged, to avoid a copy-on-write fault in
/// a forked process.
static void setSlot(const struct __fire_file *File, unsigned Slot,
                    unsigned char State) {
  if (File->__state[Slot] != State)
    __atomic_store_n(&File->__state[Slot], State, __ATOMIC_RELEASE);
}

static void setSlots(const struct __fire_file *File) {
  for (unsigned Guard = 0, Slot = 1; Guard < File->__slots; Guard = Slot++) {
    bool IsArmed = false;
    for (; Slot < File->__slots && File->__sites[Slot]; ++Slot) {
      uint64_t SiteId = File->__sites[Slot];
      unsigned char State = SiteId & FireFollowsGuard
                                ? File->__state[SiteId ^ FireFollowsGuard]
                                : getSlotState(SiteId);
      setSlot(File, Slot, State);
      IsArmed |= State != FireOff;
    }
    setSlot(File, Guard, IsArmed ? FireActive : FireOff);
  }
}

void __fire_bind(struct __fire_file *File) {
  if (__atomic_load_n(&File->__next, __ATOMIC_ACQUIRE))
    return;
  int SavedErrno = errno;
  fireInitialize();
  fireLoadFaults(File);
  setSlots(File);
  struct __fire_file *ExpectedNext = nullptr;
  if (__atomic_compare_exchange_n(&File->__next, &ExpectedNext, &Sentinel,
                                  false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    while (!__atomic_compare_exchange_n(&BoundFiles, &File->__next, File, false,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
    }
  errno = SavedErrno;
}

// The dynamic loader runs one destructor at a time.
void __fire_unbind(struct __fire_file *File) {
  if (!File->__next)
    return;
  struct __fire_file **Link = &BoundFiles;
  while (*Link != File && *Link != &Sentinel)
    Link = &(*Link)->__next;
  if (*Link == File)
    *Link = File->__next;
  File->__next = nullptr;
}

void fireArmFaults(struct FireControl *Control) {
  FireActiveControl = Control;
  __atomic_add_fetch(&Control->AttachCount, 1, __ATOMIC_RELAXED);
  uint64_t ExpectedEpoch = 0;
  __atomic_compare_exchange_n(&Control->EpochNs, &ExpectedEpoch,
                              fireGetMonotonicNs(), false, __ATOMIC_RELAXED,
                              __ATOMIC_RELAXED);
  memset(IsRetired, 0, sizeof IsRetired);
  fireResetTriggers();
  fireResetProbes();
  for (struct __fire_file *File = BoundFiles; File != &Sentinel;
       File = File->__next)
    setSlots(File);
}

void fireRetireFault(unsigned Index) {
  // Another thread could be unloading a file.
  if (!__libc_single_threaded)
    return;
  IsRetired[Index] = true;
  for (struct __fire_file *File = BoundFiles; File != &Sentinel;
       File = File->__next)
    setSlots(File);
}

/// Called by libfire-forkserver.so after a fork, and between the test cases of
/// a coverage run.
FIRE_EXPORT void __fire_rearm(void) {
  if (FireActiveControl->Version == FireControlVersion)
    fireArmFaults(FireActiveControl);
}

void fireRecordCoverage(uint64_t SiteId, unsigned Flags) {
  uint64_t *Table = (uint64_t *)(FireActiveControl + 1);
  uint64_t TableSize = FireActiveControl->CoverageTableSize,
           Seed = SiteId << FireCoverageFlagBits | Flags;
  __atomic_add_fetch(&FireExecutionHash, fireGenerateRandom(&Seed),
                     __ATOMIC_RELAXED);
  for (uint64_t ProbeOffset = 0; ProbeOffset < TableSize; ++ProbeOffset) {
    uint64_t *Entry = &Table[(SiteId + ProbeOffset) & (TableSize - 1)],
             StoredEntry = 0;
    if (__atomic_compare_exchange_n(Entry, &StoredEntry,
                                    SiteId << FireCoverageFlagBits | Flags,
                                    false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return;
    if (StoredEntry >> FireCoverageFlagBits == SiteId) {
      __atomic_or_fetch(Entry, Flags, __ATOMIC_RELAXED);
      return;
    }
  }
  fireExitWithError("the coverage table is full in the file named by",
                    "FIRE_CONTROL");
}
