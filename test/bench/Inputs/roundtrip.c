/* Compresses and expands the start of a file a number of times. */
#include "lz4.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MaxSize = 1 << 20 };
static char Text[MaxSize], CompressedText[LZ4_COMPRESSBOUND(MaxSize)],
    DecompressedText[MaxSize];

int main(int Argc, char **Argv) {
  int Size = (int)fread(Text, 1, MaxSize, fopen(Argv[1], "rb")),
      CompressedSize = 0;
  for (int Round = atoi(Argv[Argc - 1]); Round > 0; --Round) {
    CompressedSize =
        LZ4_compress_default(Text, CompressedText, Size, sizeof CompressedText);
    if (LZ4_decompress_safe(CompressedText, DecompressedText, CompressedSize,
                            MaxSize) != Size)
      return 1;
  }
  printf("%d\n", CompressedSize);
  return memcmp(Text, DecompressedText, Size) != 0;
}
