#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  uint64_t Size = Injection->Bits * (Injection->Width / 8);
  if (!Size)
    return;
  unsigned char *Byte =
      &Injection->Elements[fireGenerateRandom(&Injection->RngState) % Size];
  unsigned char Bit = 1 << fireGenerateRandom(&Injection->RngState) % 7;
  // Avoid a zero byte, which would also truncate a C string.
  *Byte ^= *Byte == Bit ? Bit << 1 : Bit;
}

FIRE_FAULT_MODEL("corrupt",
                 "Inverts one bit of a string, span or buffer, drawn from the "
                 "seed.",
                 FireBytes, FireChanges, {{0}}, apply);
