// Detects whether a test case modified state that a later case can read: the
// static variables of every module, the memory reachable from them, and the
// attributes of the process. This file takes a snapshot of those and compares.
#include "forkserver/State.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  MaxRanges = 1 << 14,
  MaxSnapshotBytes = 4 << 20,
  WordSize = sizeof(void *)
};

static struct MemoryRange {
  const char *Start;
  char *Snapshot;
  size_t Size;
  enum FireRangeKind Kind;
  bool IsLazilyInitialised; ///< Its initialiser ran on first use.
} *Ranges;

static size_t VariableCount, RangeCount; ///< Blocks follow the variables.
static char *SnapshotBuffer;
static size_t SnapshotBytes;
static uint64_t AttributeHash;
static unsigned long long InitialLoadCount;

bool FireIsTrackingIncomplete;

void fireAddRange(const char *Start, size_t Size, enum FireRangeKind Kind) {
  if (RangeCount == MaxRanges || Size > MaxSnapshotBytes - SnapshotBytes) {
    FireIsTrackingIncomplete = true;
    return;
  }
  Ranges[RangeCount++] = (struct MemoryRange){
      Start, SnapshotBuffer + SnapshotBytes, Size, Kind, false};
  SnapshotBytes += Size;
}

static int readLoadCount(struct dl_phdr_info *Module, size_t, void *LoadCount) {
  *(unsigned long long *)LoadCount = Module->dlpi_adds;
  return 1;
}

void fireFindGlobals(void) {
  Ranges = fireReserveMemory(MaxRanges * sizeof *Ranges);
  SnapshotBuffer = fireReserveMemory(MaxSnapshotBytes);
  fireAddModuleRanges();
  dl_iterate_phdr(readLoadCount, &InitialLoadCount);
  VariableCount = RangeCount;
}

/// Adds the block that \p Pointer leads to, if any. A false positive at worst
/// disables an optimisation.
static void addTargetBlock(const char *const *Pointer,
                           size_t RemainingWordCount) {
  struct FireBlock Block = fireFindBlock(*Pointer);
  if (!Block.Size)
    return;
  // For a std::vector, stop at its capacity: the remaining bytes are stale.
  const char *End = Block.Start + Block.Size;
  if (RemainingWordCount >= 3 && Pointer[0] == Block.Start &&
      Pointer[0] <= Pointer[1] && Pointer[1] <= Pointer[2] &&
      Pointer[2] <= End && Pointer[2] + 4 * WordSize > End)
    Block.Size = Pointer[2] - Block.Start;
  for (size_t I = VariableCount; I < RangeCount; ++I)
    if (Ranges[I].Start == Block.Start)
      return;
  fireAddRange(Block.Start, Block.Size, Block.Kind);
}

/// Uses loops, because a sanitizer intercepts memcpy and memcmp but does not
/// instrument this library.
static void snapshotRange(const struct MemoryRange *Range) {
  char *Snapshot = Range->Snapshot;
  const char *Start = Range->Start;
  for (size_t I = 0, Size = Range->Size; I < Size; ++I)
    Snapshot[I] = Start[I];
  if ((size_t)Start % WordSize == 0 && Range->Kind != FireLibcData &&
      Range->Kind != FireStandardLibraryData)
    for (size_t I = 0, WordCount = Range->Size / WordSize;
         !FireIsTrackingIncomplete && I < WordCount; ++I)
      addTargetBlock((const char *const *)Start + I, WordCount - I);
}

static bool hasRangeChanged(const struct MemoryRange *Range) {
  // The memory may have been unmapped after the block was freed.
  if (Range->Kind == FireHeapBlock &&
      Range->Start + Range->Size > (const char *)sbrk(0))
    return true;
  size_t PageOffset = (uintptr_t)Range->Start % getpagesize();
  if (Range->Kind == FireMappedBlock &&
      msync((void *)(Range->Start - PageOffset), Range->Size + PageOffset,
            MS_ASYNC) != 0)
    return true;
  char Difference = 0;
  for (size_t I = 0; I < Range->Size; ++I)
    Difference |= Range->Snapshot[I] ^ Range->Start[I];
  return Difference;
}

static void snapshotRangesFrom(size_t FirstIndex) {
  for (size_t I = FirstIndex; I < RangeCount && !FireIsTrackingIncomplete; ++I)
    snapshotRange(&Ranges[I]);
}

void fireSnapshotGlobals(void) {
  AttributeHash = fireHashProcessAttributes();
  if (RangeCount > VariableCount)
    SnapshotBytes = Ranges[VariableCount].Snapshot - SnapshotBuffer;
  RangeCount = VariableCount;
  fireInvalidateBlocks();
  snapshotRangesFrom(0);
}

/// The initialiser of a local static also registers its destructor with libc.
static bool isChangedByInitialisers(const struct MemoryRange *Range) {
  return (Range->Kind == FireLocalStatic || Range->Kind == FireLibcData ||
          Range->Kind == FireStandardLibraryData) &&
         hasRangeChanged(Range);
}

void fireSnapshotNewStatics(void) {
  size_t PreviousRangeCount = RangeCount;
  fireInvalidateBlocks();
  for (size_t I = 0; I < VariableCount; ++I) {
    if (isChangedByInitialisers(&Ranges[I])) {
      Ranges[I].IsLazilyInitialised = true;
      snapshotRange(&Ranges[I]);
    }
  }
  snapshotRangesFrom(PreviousRangeCount);
}

bool fireAreLocalStaticsUnchanged(void) {
  for (size_t I = 0; I < VariableCount; ++I)
    if (isChangedByInitialisers(&Ranges[I]))
      return false;
  return true;
}

static size_t getChunkSize(const struct MemoryRange *Range, size_t Offset) {
  return Range->Size - Offset < 8 ? Range->Size - Offset : 8;
}

/// Returns whether \p Value is a mapped address. Its target could not be
/// replayed in another process.
static bool isAddress(uint64_t Value) {
  unsigned char Residency;
  uintptr_t Page = (uintptr_t)Value & -(uintptr_t)getpagesize();
  return mincore((void *)Page, 1, &Residency) == 0;
}

size_t fireCollectWrites(struct FireGlobalWrite *Writes) {
  size_t WriteCount = 0;
  for (size_t I = 0; I < VariableCount; ++I) {
    const struct MemoryRange *Range = &Ranges[I];
    if (Range->IsLazilyInitialised || Range->Kind == FireLibcData ||
        !hasRangeChanged(Range))
      continue;
    for (size_t Offset = 0;
         Offset < Range->Size && WriteCount < FireMaxReplayedWrites;
         Offset += 8) {
      struct FireGlobalWrite Write = {(uint64_t)I << 32 | Offset, 0, 0};
      memcpy(&Write.OldValue, Range->Snapshot + Offset,
             getChunkSize(Range, Offset));
      memcpy(&Write.NewValue, Range->Start + Offset,
             getChunkSize(Range, Offset));
      if (Write.OldValue == Write.NewValue || isAddress(Write.OldValue) ||
          isAddress(Write.NewValue))
        continue;
      Writes[WriteCount++] = Write;
      fireSetExpectedValue(Write.Location, Write.NewValue, false);
    }
  }
  return WriteCount;
}

void fireSetExpectedValue(uint64_t Location, uint64_t Value, bool ShouldStore) {
  size_t Index = Location >> 32, Offset = (uint32_t)Location;
  if (Index >= VariableCount || Offset >= Ranges[Index].Size) {
    FireIsTrackingIncomplete = true;
    return;
  }
  const struct MemoryRange *Range = &Ranges[Index];
  memcpy(Range->Snapshot + Offset, &Value, getChunkSize(Range, Offset));
  if (ShouldStore)
    memcpy((char *)Range->Start + Offset, &Value, getChunkSize(Range, Offset));
}

bool fireAreGlobalsUnchanged(void) {
  unsigned long long LoadCount = 0;
  dl_iterate_phdr(readLoadCount, &LoadCount);
  if (FireIsTrackingIncomplete || LoadCount != InitialLoadCount ||
      fireHashProcessAttributes() != AttributeHash)
    return false;
  for (size_t I = 0; I < RangeCount; ++I)
    if (hasRangeChanged(&Ranges[I]))
      return false;
  return true;
}
