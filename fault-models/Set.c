#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  if (Injection->Kind == FireReal)
    fireSetReal(Injection, Injection->Fault->Parameters[0].Real);
  else
    Injection->Bits = Injection->Fault->Parameters[0].Integer;
}

FIRE_FAULT_MODEL("set", "Replaces the value.", FireScalars, FireChanges,
                 {{"value", FireValueOfType}}, apply);
