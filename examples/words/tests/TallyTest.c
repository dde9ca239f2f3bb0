#include "Tally.h"

#include <string.h>

/// Whether \p Expected is the commonest word of \p Text.
static bool wins(const char *Expected, char *Text) {
  struct Tally Words = {0};
  for (char *Word = strtok(Text, " "); Word; Word = strtok(NULL, " "))
    addWord(&Words, Word);
  bool Right = strcmp(commonest(&Words), Expected) == 0;
  clearTally(&Words);
  return Right;
}

int main(void) {
  bool Passed = wins("a", (char[]){"a"});
  Passed &= wins("b", (char[]){"a b c b"});
  return !Passed;
}
