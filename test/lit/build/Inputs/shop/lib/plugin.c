#include "shop.h"
API int tip(int price) { return price + 2; }
