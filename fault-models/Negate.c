#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  if (Injection->Kind == FireReal)
    fireSetReal(Injection, -fireGetReal(Injection));
  else
    Injection->Bits =
        Injection->Kind == FireBool ? !Injection->Bits : -Injection->Bits;
}

FIRE_FAULT_MODEL("negate", "Changes the sign of a number, or inverts a bool.",
                 FireNumbers | FireBool, FireChanges, {{0}}, apply);
