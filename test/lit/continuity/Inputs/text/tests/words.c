#include <stdio.h>

int countWords(const char *, int), isLong(int);

int main(void) {
  static char Line[100];
  fgets(Line, sizeof Line, fopen("tests/sample.txt", "r"));
  return countWords(Line, 20) != 3 || isLong(1);
}
