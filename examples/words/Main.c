// words TEXT COUNTS: writes how often each word of TEXT is used to COUNTS.
#include "Tally.h"

#include <stdio.h>

static int failed(const char *What) {
  perror(What);
  return 1;
}

int main(int Argc, char **Argv) {
  if (Argc != 3) {
    fputs("usage: words TEXT COUNTS\n", stderr);
    return 2;
  }
  FILE *Text = fopen(Argv[1], "r");
  if (!Text)
    return failed(Argv[1]);
  struct Tally Words = {0};
  for (char Word[64]; fscanf(Text, "%63s", Word) == 1;)
    if (!addWord(&Words, Word))
      return failed("words");
  fclose(Text);

  FILE *Counts = fopen(Argv[2], "w");
  if (!Counts)
    return failed(Argv[2]);
  for (size_t I = 0; I < Words.Size; ++I)
    fprintf(Counts, "%s %u\n", Words.Entries[I].Word, Words.Entries[I].Count);
  clearTally(&Words);
  return fclose(Counts) == 0 ? 0 : failed(Argv[2]);
}
