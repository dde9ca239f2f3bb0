#include "core/Model.h"

#include <errno.h>

// Parameters[1] is the failure result, from the call table.
static void apply(struct FireInjection *Injection) {
  if (Injection->Fault->Parameters[0].Integer)
    errno = (int)Injection->Fault->Parameters[0].Integer;
  Injection->Bits = Injection->Fault->Parameters[1].Integer;
}

FIRE_FAULT_MODEL("fail",
                 "Makes a call fail as its manual page says. `errno: each` "
                 "tries every listed error.",
                 FireCall, FireFails, {{"errno", FireErrno, "usual"}}, apply);
