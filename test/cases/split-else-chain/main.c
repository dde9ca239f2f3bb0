/* Preprocessor branches split a chain of else-ifs, in a function that cannot be written twice. */
#include <stdio.h>

static int classify(int kind) {
  int class;
#ifdef WITH_LOW
  if (kind == 1 || kind == 2) {
    class = 10;
  } else
#endif
#ifdef WITH_HIGH
  if (kind == 8 || kind == 9) {
    class = 20;
  } else
#endif
  {
    static int others;
    class = ++others;
  }
  return class;
}

int main(void) {
  printf("%d %d %d\n", classify(2), classify(8), classify(5));
  return 0;
}
