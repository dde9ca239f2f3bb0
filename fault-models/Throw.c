#include "core/Model.h"

// The runtime cannot throw, so it tells the probe which exception to raise.
static void apply(struct FireInjection *Injection) {
  Injection->Bits = Injection->Fault->Parameters[0].Integer + 1;
}

FIRE_FAULT_MODEL("throw", "Throws a standard exception. For C++ only.",
                 FireAllKinds, FireThrows,
                 {{"exception", FireChoice, "runtime_error",
                   "runtime_error,logic_error,out_of_range,bad_alloc"}},
                 apply);
