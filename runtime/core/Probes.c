// The entry points of the probes, which run only when their slot is not off.
// Each evaluates the trigger, applies the model, and updates the sensor.
#include "core/Model.h"
#include "core/Runtime.h"
#include "fire/model.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NoFault = -1, MaxUserModels = 64, CopyArenaSize = 16 << 20 };

static struct {
  const struct FireModel *Model; ///< Null for a mutant or a user's model.
  _Atomic uint64_t PreviousBits;
  _Atomic bool HasPrevious;
  _Atomic bool UsesFastPath; ///< A permanent mutant whose samples are full.
} FaultStates[FireMaxFaults];

static struct UserModel {
  const char *Name;
  uint64_t Size;
  void (*Apply)(void *);
} UserModels[MaxUserModels];

/// Passes the hit number from the trigger probe to the injecting probe.
static FIRE_THREAD_LOCAL uint64_t LastHit;

void fireResetProbes(void) {
  for (unsigned I = 0; I < FireActiveControl->FaultCount; ++I) {
    FaultStates[I].Model = fireFindModel(FireActiveControl->Faults[I].Model);
    FaultStates[I].HasPrevious = FaultStates[I].UsesFastPath = false;
  }
}

static struct UserModel *findUserModel(const char *Name) {
  for (struct UserModel *Entry = UserModels; Entry < UserModels + MaxUserModels;
       ++Entry)
    if (!Entry->Name || strcmp(Entry->Name, Name) == 0)
      return Entry;
  fireExitWithError("the limit of 64 user-defined models is exceeded by", Name);
}

void __fire_add_model(const char *Name, uint64_t Size, void (*Apply)(void *)) {
  *findUserModel(Name) = (struct UserModel){Name, Size, Apply};
}

static void applyUserModel(int Index, void *Object, uint64_t Size) {
  const char *Name = FireActiveControl->Faults[Index].Model;
  const struct UserModel *Model = findUserModel(Name);
  if (!Model->Name)
    fireExitWithError("the header has no FIRE_MODEL named", Name);
  if (Model->Size != Size)
    fireExitWithError("the site's type differs in size from the type of model",
                      Name);
  Model->Apply(Object);
}

/// Returns the index of the fault that is active at \p Slot, or NoFault. In a
/// coverage run, records the hit and returns NoFault.
static inline int getActiveFaultIndex(struct __fire_file *File, unsigned Slot,
                                      bool ValueDiffers) {
  unsigned char *State = &File->__state[Slot];
  if (__atomic_load_n(State, __ATOMIC_ACQUIRE) == FireUnbound)
    __fire_bind(File);
  unsigned char CurrentState = __atomic_load_n(State, __ATOMIC_RELAXED);
  if (CurrentState >= FireActive)
    return CurrentState - FireActive;
  if (CurrentState == FireAwaitingHit ||
      (CurrentState == FireAwaitingDifference && ValueDiffers)) {
    fireRecordCoverage(File->__sites[Slot],
                       FireReached | (ValueDiffers ? FireWouldDiffer : 0));
    __atomic_store_n(State, ValueDiffers ? FireOff : FireAwaitingDifference,
                     __ATOMIC_RELAXED);
  }
  return NoFault;
}

static enum FireRole getModelRole(int Index) {
  return FaultStates[Index].Model ? FaultStates[Index].Model->Role
                                  : FireChanges;
}

static bool changesBytes(int Index) {
  return FaultStates[Index].Model &&
         FaultStates[Index].Model->SupportedKinds == FireBytes;
}

/// The breakpoint location of `fire replay --gdb`.
FIRE_EXPORT __attribute__((noinline)) void __fire_injecting(void) {
  __asm__ volatile("");
}

/// Counts an injection before its model runs, as the process may die in it.
static inline uint64_t countInjection(int Index) {
  return fireIncrementCounter(
             &FireActiveControl->Sensors[Index].InjectionCount) -
         1;
}

static inline void recordSample(int Index, uint64_t SampleIndex,
                                struct FireSample Sample) {
  if (SampleIndex >= FireMaxSamples)
    return;
  FireActiveControl->Sensors[Index].Samples[SampleIndex] = Sample;
  __fire_injecting();
  int SavedErrno = errno;
  fireLogInjection(&FireActiveControl->Faults[Index], &Sample);
  errno = SavedErrno;
}

static inline void recordInjection(int Index, struct FireSample Sample) {
  recordSample(Index, countInjection(Index), Sample);
}

/// Applies a built-in model to \p Injection and records it.
static inline __attribute__((always_inline)) uint64_t
injectValue(int Index, uint64_t Hit, struct FireInjection Injection) {
  uint64_t OriginalBits = Injection.Bits;
  Injection.Fault = &FireActiveControl->Faults[Index];
  Injection.RngState = Injection.Fault->Seed + Hit;
  // Record a delay first, because the experiment may end during it.
  bool IsDelay = getModelRole(Index) == FireDelays;
  uint64_t SampleIndex = countInjection(Index);
  if (IsDelay)
    recordSample(Index, SampleIndex, (struct FireSample){.Hit = Hit});
  fireApplyModel(FaultStates[Index].Model, &Injection);
  if (!IsDelay)
    recordSample(Index, SampleIndex,
                 (struct FireSample){Hit, OriginalBits, Injection.Bits,
                                     Injection.Kind, Injection.Width});
  return Injection.Bits;
}

static int processHit(int Index, const volatile void *Object) {
  if (Index == NoFault || getModelRole(Index) == FireThrows ||
      getModelRole(Index) == FireShortens)
    return 0;
  uint64_t Hit = fireEvaluateTrigger(Index, (const void *)Object);
  if (!Hit)
    return 0;
  if (getModelRole(Index) == FireDelays) {
    injectValue(Index, Hit, (struct FireInjection){});
    return 0;
  }
  LastHit = Hit;
  // A model's sample is recorded later, when its values are known.
  if (!*FireActiveControl->Faults[Index].Model) {
    recordInjection(Index, (struct FireSample){.Hit = Hit});
    const struct FireTrigger *Trigger =
        &FireActiveControl->Faults[Index].Trigger;
    if (Hit >= FireMaxSamples && Trigger->Probability == 0 &&
        !(Trigger->FirstHit | Trigger->Period | Trigger->ObjectNumber |
          Trigger->ThreadNumber | Trigger->CallerId | Trigger->FromNs |
          Trigger->UntilNs))
      FaultStates[Index].UsesFastPath = true;
  }
  return 1;
}

static inline int handleHit(int Index, const volatile void *Object) {
  if (Index == NoFault || !FaultStates[Index].UsesFastPath)
    return Index != NoFault && processHit(Index, Object);
  fireIncrementCounter(&FireActiveControl->Sensors[Index].HitCount);
  fireIncrementCounter(&FireActiveControl->Sensors[Index].InjectionCount);
  return 1;
}

int __fire_hit(struct __fire_file *File, unsigned Slot) {
  return handleHit(getActiveFaultIndex(File, Slot, true), nullptr);
}

int __fire_hit_on(struct __fire_file *File, unsigned Slot,
                  const volatile void *Object) {
  return handleHit(getActiveFaultIndex(File, Slot, true), Object);
}

int __fire_hit_if(struct __fire_file *File, unsigned Slot, int ValueDiffers) {
  return handleHit(getActiveFaultIndex(File, Slot, ValueDiffers), nullptr);
}

/// A pointer to non-const may still point to a literal. This adds 0 to the word
/// at \p Address, which fails if the page is read-only.
static bool isWritable(const volatile void *Address) {
  int SavedErrno = errno;
  uint32_t Unused = 0;
  long Result = syscall(SYS_futex, &Unused, FUTEX_WAKE_OP_PRIVATE, 0, 0,
                        (uintptr_t)Address & ~(uintptr_t)3,
                        FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0));
  errno = SavedErrno;
  return Result >= 0;
}

/// Returns a writable copy of \p Source. Old copies are eventually overwritten,
/// because their lifetime in the program is unknown.
static void *copyReadOnlyData(const void *Source, uint64_t Size) {
  static char *Arena;
  static uint64_t UsedBytes;
  int SavedErrno = errno;
  bool UsesArena = Size <= CopyArenaSize / 16;
  char *Copy = UsesArena ? __atomic_load_n(&Arena, __ATOMIC_RELAXED) : nullptr;
  if (!Copy) {
    Copy = mmap(nullptr, UsesArena ? 2 * CopyArenaSize : Size,
                PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Copy == MAP_FAILED)
      fireExitWithError(
          "cannot allocate memory to copy a read-only buffer: mmap:",
          strerror(errno));
    if (UsesArena)
      __atomic_store_n(&Arena, Copy, __ATOMIC_RELAXED);
  }
  if (UsesArena)
    Copy += __atomic_fetch_add(&UsedBytes, (Size | 15) + 1, __ATOMIC_RELAXED) %
            CopyArenaSize;
  errno = SavedErrno;
  return memcpy(Copy, Source, Size);
}

static uint64_t injectString(int Index, uint64_t Hit, char *Text,
                             bool NeedsCopy) {
  if (!Text)
    return 0;
  uint64_t Length = strlen(Text);
  if (NeedsCopy || !isWritable(Text))
    Text = copyReadOnlyData(Text, Length + 1);
  Text[injectValue(Index, Hit,
                   (struct FireInjection){.Kind = FireBytes,
                                          .Width = 8,
                                          .Bits = Length,
                                          .Elements = (unsigned char *)Text})] =
      0;
  return (uintptr_t)Text;
}

static uint64_t probeValue(int Index, uint64_t Bits, unsigned TypeCode,
                           const volatile void *Object) {
  if (Index == NoFault || getModelRole(Index) == FireThrows)
    return Bits;
  unsigned Size = TypeCode & 0xf, Kind = TypeCode >> 8;
  uint64_t PreviousBits =
      FaultStates[Index].HasPrevious ? FaultStates[Index].PreviousBits : Bits;
  atomic_store_explicit(&FaultStates[Index].PreviousBits, Bits,
                        memory_order_relaxed);
  atomic_store_explicit(&FaultStates[Index].HasPrevious, true,
                        memory_order_release);
  // The model may not support every instantiation of a template.
  const struct FireModel *Model = FaultStates[Index].Model;
  if (Model && !(Model->SupportedKinds &
                 (Kind == FirePointer ? Kind | FireBytes : Kind)))
    return Bits;
  uint64_t Hit = fireEvaluateTrigger(Index, (const void *)Object);
  if (!Hit)
    return Bits;
  if (changesBytes(Index))
    return injectString(Index, Hit, (char *)(uintptr_t)Bits,
                        TypeCode & __FIRE_CONSTANT_DATA);
  if (Model)
    return injectValue(Index, Hit,
                       (struct FireInjection){.Kind = Kind,
                                              .Width = Size * 8,
                                              .Bits = Bits,
                                              .PreviousBits = PreviousBits});
  uint64_t InjectedBits = Bits, SampleIndex = countInjection(Index);
  if (*FireActiveControl->Faults[Index].Model)
    applyUserModel(Index, &InjectedBits, Size);
  else
    InjectedBits ^= 1; // Selected by site id, with no model.
  recordSample(Index, SampleIndex,
               (struct FireSample){Hit, Bits, InjectedBits, Kind, Size * 8});
  return InjectedBits;
}

uint64_t __fire_value(struct __fire_file *File, unsigned Slot, uint64_t Bits,
                      unsigned TypeCode, const volatile void *Object) {
  return probeValue(getActiveFaultIndex(File, Slot, true), Bits, TypeCode,
                    Object);
}

uint64_t __fire_member(struct __fire_file *File, unsigned Slot, uint64_t Bits,
                       unsigned TypeCode, const volatile void *Member) {
  int Index = getActiveFaultIndex(File, Slot, true);
  uint64_t InjectedBits = probeValue(Index, Bits, TypeCode, Member);
  if (InjectedBits != Bits && FireActiveControl->Faults[Index].StoresValue &&
      isWritable(Member))
    memcpy((void *)Member, &InjectedBits, TypeCode & 0xf);
  return InjectedBits;
}

void __fire_change(struct __fire_file *File, unsigned Slot,
                   struct __fire_object *Object) {
  int Index = getActiveFaultIndex(File, Slot, true);
  if (changesBytes(Index)) {
    if (!Object->__data)
      Object->__count = 0;
    else if (Object->__count &&
             (Object->__read_only || !isWritable(Object->__data)))
      Object->__data =
          copyReadOnlyData(Object->__data, Object->__count * Object->__element);
    Object->__count =
        injectValue(Index, LastHit,
                    (struct FireInjection){.Kind = FireBytes,
                                           .Width = Object->__element * 8,
                                           .Bits = Object->__count,
                                           .Elements = Object->__data});
  } else if (*FireActiveControl->Faults[Index].Model) {
    recordInjection(Index,
                    (struct FireSample){.Hit = LastHit, .Kind = FireOtherKind});
    applyUserModel(Index, Object->__address, Object->__size);
  }
}

static FILE *decodeStream(void *Stream) {
  return Stream == (void *)1 ? stdout : Stream;
}

/// Programs distinguish an error from end of file with ferror().
static void setStreamError(void *Stream) {
  if (Stream)
    decodeStream(Stream)->_flags |= _IO_ERR_SEEN;
}

void __fire_discard(void *Stream, int ClosesStream) {
  // glibc empties the buffer of a stream whose write has failed.
  if (Stream && !ClosesStream && __fwriting(decodeStream(Stream)))
    __fpurge(decodeStream(Stream));
  // No file has an empty name.
  if (Stream && ClosesStream && freopen("", "r", Stream))
    __builtin_unreachable();
}

long __fire_fail(struct __fire_file *File, unsigned Slot, void *Stream,
                 long Result, int Errno) {
  int Index = getActiveFaultIndex(File, Slot, true);
  setStreamError(Stream);
  if (!FaultStates[Index]
           .Model) { // Selected by site id: use the default failure.
    errno = Errno;
    return Result;
  }
  return (long)injectValue(
      Index, LastHit, (struct FireInjection){.Kind = FireCall, .Width = 64});
}

/// Returns the hit number if the fault's model has \p Role and the trigger
/// matches, or 0.
static uint64_t processHitForRole(int Index, enum FireRole Role,
                                  const volatile void *Object) {
  if (Index == NoFault || getModelRole(Index) != Role)
    return 0;
  return fireEvaluateTrigger(Index, (const void *)Object);
}

uint64_t __fire_shorten(struct __fire_file *File, unsigned Slot, void *Stream,
                        uint64_t Count) {
  int Index = getActiveFaultIndex(File, Slot, true);
  uint64_t Hit = processHitForRole(Index, FireShortens, nullptr);
  // A descriptor cannot transfer less than one byte, but a stream can transfer
  // less than one item.
  if (!Hit || Count <= (Stream ? 0 : 1))
    return Count;
  uint64_t ShortenedCount = 0;
  if (Count == 1)
    recordInjection(Index, (struct FireSample){Hit, 1, 0, FireBytes, 8});
  else
    ShortenedCount = injectValue(
        Index, Hit,
        (struct FireInjection){.Kind = FireBytes, .Width = 8, .Bits = Count});
  if (ShortenedCount < Count && Stream) {
    setStreamError(Stream);
    errno = EIO;
  }
  return ShortenedCount;
}

int __fire_exception(struct __fire_file *File, unsigned Slot,
                     const volatile void *Object) {
  int Index = getActiveFaultIndex(File, Slot, true);
  uint64_t Hit = processHitForRole(Index, FireThrows, Object);
  return Hit ? (int)injectValue(Index, Hit, (struct FireInjection){}) : 0;
}
