#include "till.h"
#include <stdio.h>
static_assert(Till::width(4) == 8, "width");
int main(int Count, char **) {
  printf(LABEL "%d %d %d\n", Till::total(Count + 9), Till::discount(10), Till::change(10));
}
