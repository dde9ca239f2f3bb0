#include "core/Model.h"

static void apply(struct FireInjection *Injection) { Injection->Bits = 0; }

FIRE_FAULT_MODEL("null", "Replaces a pointer by null.", FirePointer,
                 FireChanges, {{0}}, apply);
