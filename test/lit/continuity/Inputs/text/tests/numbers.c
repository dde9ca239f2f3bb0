#include <stdlib.h>
#include <unistd.h>

int clamp(int, int, int), divisor(int, int), triangle(int), mean(int, int);

int main(void) {
  if (getenv("PAUSE"))
    usleep(atoi(getenv("PAUSE")));
  return clamp(5, 1, 3) != 3 || divisor(12, 18) != 6 || triangle(4) != 10;
}
