#include "core/Model.h"

#include <math.h>

static void apply(struct FireInjection *Injection) {
  fireSetReal(Injection, NAN);
}

FIRE_FAULT_MODEL("nan", "Replaces the value by NaN.", FireReal, FireChanges,
                 {{0}}, apply);
