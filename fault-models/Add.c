#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  if (Injection->Kind == FireReal)
    fireSetReal(Injection,
                fireGetReal(Injection) + Injection->Fault->Parameters[0].Real);
  else
    Injection->Bits += Injection->Fault->Parameters[0].Integer;
}

FIRE_FAULT_MODEL("add",
                 "Adds to the value. Integers wrap; pointers move by bytes.",
                 FireNumbers | FirePointer, FireChanges,
                 {{"value", FireAddend, "1"}}, apply);
