#include <fire/model.h>
#include "money.h"
FIRE_MODEL(lose_cents, struct money, Value) { Value->cents = 0; }
