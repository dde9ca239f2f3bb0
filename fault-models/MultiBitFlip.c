#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  uint64_t Mask = 0;
  int64_t RemainingBits = Injection->Fault->Parameters[0].Integer;
  // Selection sampling: selects exactly the requested number of bits.
  for (unsigned Bit = 0; Bit < Injection->Width; ++Bit)
    if ((int64_t)(fireGenerateRandom(&Injection->RngState) %
                  (Injection->Width - Bit)) < RemainingBits) {
      Mask |= (uint64_t)1 << Bit;
      --RemainingBits;
    }
  Injection->Bits ^= Mask;
}

FIRE_FAULT_MODEL("multi-bit-flip", "Inverts several bits, drawn from the seed.",
                 FireNumbers | FirePointer, FireChanges,
                 {{"bits", FireBitCount, "2"}}, apply);
