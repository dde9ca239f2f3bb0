#include "fee.h"
#include "till.h"
int Till::total(int Price) { return Price + Fee; }
