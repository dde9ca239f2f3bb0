#include "core/Model.h"

static void apply(struct FireInjection *Injection) {
  double Factor = Injection->Fault->Parameters[0].Real;
  if (Injection->Kind == FireReal) {
    fireSetReal(Injection, fireGetReal(Injection) * Factor);
    return;
  }
  bool IsSigned = Injection->Kind == FireSigned;
  uint64_t Max = UINT64_MAX >> (64 - Injection->Width + IsSigned);
  long double Min = IsSigned ? -(long double)Max - 1 : 0;
  long double Product = (IsSigned ? (long double)fireGetSigned(Injection)
                                  : (long double)Injection->Bits) *
                        Factor;
  if (Product >= Max)
    Injection->Bits = Max;
  else if (Product < 0)
    Injection->Bits = (int64_t)(Product < Min ? Min : Product);
  else
    Injection->Bits = (uint64_t)Product;
}

FIRE_FAULT_MODEL("scale",
                 "Multiplies the value. Integers round toward zero and "
                 "saturate at their limits.",
                 FireNumbers, FireChanges, {{"factor", FireFactor, "2"}},
                 apply);
