#include "core/Model.h"

static void apply(struct FireInjection *Injection) { Injection->Bits = 0; }

FIRE_FAULT_MODEL("empty", "Empties a string, span or buffer.", FireBytes,
                 FireChanges, {{0}}, apply);
