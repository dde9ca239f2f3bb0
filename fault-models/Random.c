#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  uint64_t Range =
      (uint64_t)Injection->Fault->EnumMax - Injection->Fault->EnumMin + 1;
  Injection->Bits = fireGenerateRandom(&Injection->RngState);
  if (Injection->Kind == FireBool)
    Injection->Bits &= 1;
  else if (Range > 1)
    Injection->Bits = Injection->Fault->EnumMin + Injection->Bits % Range;
}

FIRE_FAULT_MODEL("random",
                 "Replaces the value by bits drawn from the seed. An enum "
                 "stays in its range.",
                 FireScalars, FireChanges, {{0}}, apply);
