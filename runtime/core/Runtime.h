// The runtime's internal interface, which is hidden from the program.
#pragma once

#include "abi/Control.h"
#include "fire/probe.h"

#include <stdbool.h>
#include <sys/single_threaded.h>

#define FIRE_EXPORT __attribute__((visibility("default")))
/// The other TLS models allocate memory at a thread's first access.
#define FIRE_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/// The state byte that a rewritten file stores for each guard and probe.
enum FireState {
  FireUnbound = 0,
  FireOff = __FIRE_OFF,
  FireAwaitingHit,
  FireAwaitingDifference, ///< Reached, but no value has differed yet.
  FireActive,             ///< Plus the index of the fault.
};

/// The active control block. It is private memory if FIRE_CONTROL is unset.
extern struct FireControl *FireActiveControl;

/// Returns null outside a campaign.
const char *fireFindControlPath(void);
/// Whether the arguments ask a test framework to list its cases.
bool fireIsListingTests(void);

/// Reads the environment, once.
void fireInitialize(void);

/// Adds the faults that FIRE_FAULT names in \p File to the active block.
void fireLoadFaults(const struct __fire_file *File);

/// Activates \p Control: sets every guard and probe of the process from it, and
/// resets the triggers. No other thread may be running.
void fireArmFaults(struct FireControl *Control);

/// Disables fault \p Index, which will not inject again, and its guard.
void fireRetireFault(unsigned Index);

/// Increments \p Counter and returns the new value. An atomic increment would
/// dominate the cost of a hit, so only a multithreaded process uses one.
/// Concurrent processes may lose counts.
static inline uint64_t fireIncrementCounter(uint64_t *Counter) {
  return __libc_single_threaded
             ? ++*Counter
             : __atomic_add_fetch(Counter, 1, __ATOMIC_RELAXED);
}

void fireResetTriggers(void);
void fireResetProbes(void);

/// Counts a hit of fault \p Index. Returns the hit number if the fault injects
/// at this hit, or 0 otherwise.
uint64_t fireEvaluateTrigger(unsigned Index, const void *Object);

/// Inserts \p Site into the coverage table, and sets \p Flags on its entry.
void fireRecordCoverage(uint64_t SiteId, unsigned Flags);

/// A hash of the resource limits and covered sites, for FireProgramEnd.
extern uint64_t FireExecutionHash;

/// Applies the directive in FIRE_SCRIPT, if that variable is set.
void fireApplyScriptDirective(const char *ControlPath);

/// Prints an injection, if FIRE_LOG is set.
void fireLogInjection(const struct FireFault *Fault,
                      const struct FireSample *Sample);

uint64_t fireGetMonotonicNs(void);

/// Prints an error and exits, for a requested fault that cannot be applied.
_Noreturn void fireExitWithError(const char *Message, const char *Detail);
