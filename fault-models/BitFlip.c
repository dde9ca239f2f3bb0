#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  int64_t Bit = Injection->Fault->Parameters[0].Integer;
  if (Bit < Injection->Width)
    Injection->Bits ^= (uint64_t)1 << Bit;
}

FIRE_FAULT_MODEL("bit-flip", "Inverts one bit; bit 0 is the lowest.",
                 FireScalars, FireChanges, {{"bit", FireBitIndex, "each"}},
                 apply);
