// Decides which hits of a fault inject.
#include "core/Model.h"
#include "core/Runtime.h"

#include <string.h>

/// The hits counted after a transient fault ends, before its guard is disabled.
enum { HitsAfterTransient = 10000 };

static struct {
  uint64_t HitCount;
  uint64_t BurstEnd; ///< The first hit after a probabilistic burst.
  uint64_t ThreadCount;
} TriggerStates[FireMaxFaults];

/// In the order in which they reached the site.
static const void *ObjectsByArrival[FireMaxFaults][FireMaxObjects];

static FIRE_THREAD_LOCAL struct {
  uint32_t ThreadNumber; ///< Among the threads that reached the site.
  uint32_t CallerDepth;
} ThreadStates[FireMaxFaults];

void fireResetTriggers(void) {
  memset(TriggerStates, 0, sizeof TriggerStates);
  memset(ThreadStates, 0, sizeof ThreadStates);
  for (unsigned I = 0; I < FireActiveControl->FaultCount; ++I)
    if (FireActiveControl->Faults[I].Trigger.ObjectNumber)
      memset((void *)ObjectsByArrival[I], 0, sizeof ObjectsByArrival[I]);
}

static void adjustCallerDepth(uint64_t CallerId, int Delta) {
  for (unsigned I = 0; I < FireActiveControl->FaultCount; ++I)
    if (FireActiveControl->Faults[I].Trigger.CallerId == CallerId &&
        (Delta > 0 || ThreadStates[I].CallerDepth))
      ThreadStates[I].CallerDepth += Delta;
}

uint64_t __fire_enter(uint64_t CallerId) {
  adjustCallerDepth(CallerId, 1);
  return CallerId;
}

void __fire_leave(uint64_t *CallerId) { adjustCallerDepth(*CallerId, -1); }

static bool isNthObject(unsigned Index, uint64_t ObjectNumber,
                        const void *Object) {
  for (uint64_t I = 0; I < ObjectNumber && I < FireMaxObjects; ++I) {
    const void *StoredObject = nullptr;
    if (__atomic_compare_exchange_n(&ObjectsByArrival[Index][I], &StoredObject,
                                    Object, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED) ||
        StoredObject == Object)
      return I + 1 == ObjectNumber;
  }
  return false;
}

static bool isNthThread(unsigned Index, uint64_t ThreadNumber) {
  if (!ThreadStates[Index].ThreadNumber)
    ThreadStates[Index].ThreadNumber = __atomic_add_fetch(
        &TriggerStates[Index].ThreadCount, 1, __ATOMIC_RELAXED);
  return ThreadStates[Index].ThreadNumber == ThreadNumber;
}

static bool isInWindow(const struct FireTrigger *Trigger) {
  uint64_t NowNs = fireGetMonotonicNs(), EpochNs = FireActiveControl->EpochNs;
  return NowNs >= EpochNs && NowNs - EpochNs >= Trigger->FromNs &&
         (!Trigger->UntilNs || NowNs - EpochNs < Trigger->UntilNs);
}

static bool passesFilters(unsigned Index, const struct FireTrigger *Trigger,
                          const void *Object) {
  return (!Trigger->ObjectNumber ||
          isNthObject(Index, Trigger->ObjectNumber, Object)) &&
         (!Trigger->ThreadNumber ||
          isNthThread(Index, Trigger->ThreadNumber)) &&
         (!Trigger->CallerId || ThreadStates[Index].CallerDepth) &&
         (!(Trigger->FromNs || Trigger->UntilNs) || isInWindow(Trigger));
}

/// A hook in which libfire-forkserver.so forks and activates another transient
/// fault.
FIRE_EXPORT void (*__fire_before_transient)(void);

uint64_t fireEvaluateTrigger(unsigned Index, const void *Object) {
  const struct FireFault *Fault = &FireActiveControl->Faults[Index];
  const struct FireTrigger *Trigger = &Fault->Trigger;
  if (!passesFilters(Index, Trigger, Object))
    return 0;
  fireIncrementCounter(&FireActiveControl->Sensors[Index].HitCount);
  uint64_t Hit = fireIncrementCounter(&TriggerStates[Index].HitCount);
  if (Hit == Trigger->FirstHit && __fire_before_transient)
    __fire_before_transient();
  uint64_t BurstLength = Trigger->BurstLength ? Trigger->BurstLength : 1;
  bool ShouldInject = true;
  if (Trigger->FirstHit) {
    ShouldInject =
        Hit >= Trigger->FirstHit && Hit - Trigger->FirstHit < BurstLength;
    if (Hit > Trigger->FirstHit &&
        Hit - Trigger->FirstHit == BurstLength + HitsAfterTransient)
      fireRetireFault(Index);
  } else if (Trigger->Period) {
    ShouldInject =
        Hit >= Trigger->Period && Hit % Trigger->Period < BurstLength;
  } else if (Trigger->Probability > 0) {
    // Seeded by the hit number, so that thread scheduling cannot affect it.
    uint64_t RngState = ~Fault->Seed + Hit;
    bool StartsBurst = (double)(fireGenerateRandom(&RngState) >> 11) <
                       Trigger->Probability * 0x1p53;
    if (StartsBurst && BurstLength > 1)
      __atomic_store_n(&TriggerStates[Index].BurstEnd, Hit + BurstLength,
                       __ATOMIC_RELAXED);
    ShouldInject =
        StartsBurst ||
        Hit < __atomic_load_n(&TriggerStates[Index].BurstEnd, __ATOMIC_RELAXED);
  }
  return ShouldInject ? Hit : 0;
}
