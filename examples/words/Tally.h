// Counts words. It has flaws on purpose, for the guides to find.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct Entry {
  char *Word;
  unsigned Count;
};

/// Starts as zeros.
struct Tally {
  struct Entry *Entries;
  size_t Size;
};

/// Returns false if memory runs out.
bool addWord(struct Tally *Words, const char *Word);

/// Of the words that are used most, the first. The tally must not be empty.
const char *commonest(const struct Tally *Words);

void clearTally(struct Tally *Words);
