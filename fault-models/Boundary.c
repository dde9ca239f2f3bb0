#include "core/Model.h"

#include <float.h>

static double getRealBoundary(int64_t ChoiceIndex, unsigned Width) {
  double Max = Width == 32 ? FLT_MAX : DBL_MAX;
  return (double[]){-Max, Max, 0, 1, -1, -Max, Max}[ChoiceIndex];
}

static uint64_t getIntegerBoundary(int64_t ChoiceIndex,
                                   const struct FireInjection *Injection) {
  uint64_t Min = Injection->Fault->EnumMin, Max = Injection->Fault->EnumMax;
  // Only an enum has representable values outside its range.
  uint64_t OutOfRangeOffset = Min || Max;
  if (!OutOfRangeOffset) {
    Min = Injection->Kind == FireSigned ? (uint64_t)1 << (Injection->Width - 1)
                                        : 0;
    Max = Min - 1;
  }
  return (uint64_t[]){Min,
                      Max,
                      0,
                      1,
                      UINT64_MAX,
                      Min - OutOfRangeOffset,
                      Max + OutOfRangeOffset}[ChoiceIndex];
}

static void apply(struct FireInjection *Injection) {
  int64_t ChoiceIndex = Injection->Fault->Parameters[0].Integer;
  if (Injection->Kind == FireReal)
    fireSetReal(Injection, getRealBoundary(ChoiceIndex, Injection->Width));
  else
    Injection->Bits = getIntegerBoundary(ChoiceIndex, Injection);
}

FIRE_FAULT_MODEL("boundary",
                 "Replaces the value by a boundary of its type. `below` and "
                 "`above` are just outside an enum's range.",
                 FireScalars, FireChanges,
                 {{"value", FireChoice, "each",
                   "min,max,zero,one,minus-one,below,above"}},
                 apply);
