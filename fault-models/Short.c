#include "core/Model.h"

// A count of 0 would mean end of file, so the minimum is 1.
static void apply(struct FireInjection *Injection) {
  int64_t Length = Injection->Fault->Parameters[0].Integer;
  uint64_t ShortenedCount = Length < 0 ? Injection->Bits / 2 : (uint64_t)Length;
  if (ShortenedCount < 1)
    ShortenedCount = 1;
  if (ShortenedCount < Injection->Bits)
    Injection->Bits = ShortenedCount;
}

FIRE_FAULT_MODEL("short",
                 "Makes a read or a write transfer less than requested.",
                 FireCall, FireShortens, {{"length", FireLength, "half"}},
                 apply);
