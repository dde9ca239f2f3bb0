#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int plain(void), inverted(void), passes(void), fails(void), skips(void),
    placed(void), fixture(void), handedOn(void), disabled(void), early(void),
    ignored(void);

static int Early;
__attribute__((constructor)) static void beforeMain(void) { Early = early(); }

static int save(const char *Path, int Value) {
  return fputc(Value, fopen(Path, "w")) == EOF;
}

static int load(const char *Path, int Otherwise) {
  FILE *File = fopen(Path, "r");
  return File ? fgetc(File) : Otherwise;
}

int main(int Argc, char **Argv) {
#define TEST(Name) if (Argc > 1 && strcmp(Argv[1], #Name) == 0)
  TEST(plain) return plain() != 1;
  TEST(inverted) return inverted();
  TEST(passes) return printf("got {%d}\n", passes()), ignored() + 1;
  TEST(fails) return printf("got %d\n", fails()), 0;
  TEST(skips) return skips() ? 0 : 77;
  TEST(placed) return access("here", F_OK) || strcmp(getenv("WORD"), "a:b") || !placed();
  TEST(setup) return save("fixture.out", fixture());
  TEST(user) return load("fixture.out", 0) != 1;
  TEST(writer) return save("handed.out", handedOn());
  TEST(reader) return load("handed.out", 1) != 1;
  TEST(disabled) return disabled();
  TEST(early) return Early != 1;
  return 2;
}
