#include "shop.h"
int discount(int price) { return price - 3; }
