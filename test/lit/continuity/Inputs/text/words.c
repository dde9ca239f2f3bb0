int countWords(const char *Text, int Size) {
  int Words = 0, Inside = 0;
  for (int At = 0; At < Size; ++At) {
    int Letter = Text[At] >= 'a' && Text[At] <= 'z';
    if (Letter && !Inside)
      Words = Words + 1;
    Inside = Letter;
  }
  return Words;
}

int isLong(int Words) { return Words * 2 > 10; }
