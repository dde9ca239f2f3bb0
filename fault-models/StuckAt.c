#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  uint64_t Mask = (uint64_t)1 << Injection->Fault->Parameters[0].Integer;
  Injection->Bits = Injection->Fault->Parameters[1].Integer
                        ? Injection->Bits | Mask
                        : Injection->Bits & ~Mask;
}

FIRE_FAULT_MODEL("stuck-at", "Holds one bit at 0 or at 1.", FireScalars,
                 FireChanges,
                 {{"bit", FireBitIndex, "each"},
                  {"value", FireChoice, "each", "0,1"}},
                 apply);
