#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  int64_t Length = Injection->Fault->Parameters[0].Integer;
  if (Length < 0)
    Injection->Bits /= 2;
  else if ((uint64_t)Length < Injection->Bits)
    Injection->Bits = Length;
}

FIRE_FAULT_MODEL("truncate", "Truncates a string, span or buffer.", FireBytes,
                 FireChanges, {{"length", FireLength, "half"}}, apply);
