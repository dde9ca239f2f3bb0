#include <stdio.h>

static void write_result(void) {
  FILE *file = fopen("result.txt", "w");
  if (file)
    fputs("done\n", file);
}

int main(void) {
  write_result();
  return !fopen("counter.txt", "r+");
}
