#include "Tally.h"

#include <stdlib.h>
#include <string.h>

bool addWord(struct Tally *Words, const char *Word) {
  for (size_t I = 0; I < Words->Size; ++I)
    if (strcmp(Words->Entries[I].Word, Word) == 0) {
      ++Words->Entries[I].Count;
      return true;
    }
  struct Entry *Grown =
      realloc(Words->Entries, (Words->Size + 1) * sizeof *Grown);
  if (!Grown)
    return false;
  Words->Entries = Grown;
  Grown[Words->Size++] = (struct Entry){strdup(Word), 1};
  return true;
}

const char *commonest(const struct Tally *Words) {
  const struct Entry *Best = Words->Entries;
  for (const struct Entry *Each = Best; Each != Words->Entries + Words->Size;
       ++Each)
    if (Each->Count > Best->Count)
      Best = Each;
  return Best->Word;
}

void clearTally(struct Tally *Words) {
  while (Words->Size)
    free(Words->Entries[--Words->Size].Word);
  free(Words->Entries);
  Words->Entries = NULL;
}
