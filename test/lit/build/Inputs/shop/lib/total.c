#include "shop.h"
#include "fee.h"
int total(int price, int count) { return price * count + FEE; }
