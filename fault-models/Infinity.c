#include "core/Model.h"

#include <math.h>

static void apply(struct FireInjection *Injection) {
  fireSetReal(Injection,
              Injection->Fault->Parameters[0].Integer ? -INFINITY : INFINITY);
}

FIRE_FAULT_MODEL("infinity", "Replaces the value by an infinity.", FireReal,
                 FireChanges,
                 {{"sign", FireChoice, "positive", "positive,negative"}},
                 apply);
