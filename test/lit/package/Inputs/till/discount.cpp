#include "till.h"
int Till::discount(int Price) { return Price - 3; }
