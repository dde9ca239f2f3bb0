#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  Injection->Bits = Injection->PreviousBits;
}

FIRE_FAULT_MODEL("stale", "Repeats the original value of the previous hit.",
                 FireScalars, FireChanges, {{0}}, apply);
