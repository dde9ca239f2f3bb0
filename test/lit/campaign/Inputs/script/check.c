#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int first(void) { return 1; }
int second(void) { return 1; }
int third(void) { return 1; }

static int differs(int Value, FILE *From) {
  int Wanted = 0;
  return fscanf(From, "%d", &Wanted) < 1 || (Value != 1 && Value != Wanted);
}

int main(int Argc, char **Argv) {
  const char *Which = Argc > 1 ? Argv[1] : "";
  if (strcmp(Which, "file") == 0)
    return differs(first(), fopen("wanted", "r"));
  if (strcmp(Which, "input") == 0)
    return differs(third(), stdin);
  if (strcmp(Which, "three") == 0)
    return printf("%d\n", third() % 30) < 0;
  if (strcmp(Which, "two") == 0) {
    int Value = second();
    if (Value == 9)
      abort();
    return Value != 1;
  }
  int Value = first();
  return Value == 1 ? 0 : Value < 9 ? Value : 1;
}
