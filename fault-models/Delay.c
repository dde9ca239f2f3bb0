#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  fireSleep(Injection->Fault->Parameters[0].Integer);
}

FIRE_FAULT_MODEL("delay", "Sleeps, and leaves the value or call unchanged.",
                 FireAllKinds, FireDelays,
                 {{"duration", FireDuration, "100ms"}}, apply);
