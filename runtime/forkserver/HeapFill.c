// Implements FireFillHeap.
#include "forkserver/Server.h"

#include <malloc.h>
#include <string.h>

/// Filling more would commit memory that the program may never touch.
enum { MaxFillSize = 64 << 10 };

static void *fillBlock(char *Block, size_t OldSize, size_t NewSize) {
  if (Block && NewSize > OldSize)
    memset(Block + OldSize, FireFillByte,
           NewSize - OldSize < MaxFillSize ? NewSize - OldSize : MaxFillSize);
  return Block;
}

FIRE_EXPORT void *malloc(size_t Size) {
  static void *NextFunction;
  auto Allocate = (typeof(malloc) *)fireFindNextSymbol(&NextFunction, __func__);
  return FireServerFlags & FireFillHeap ? fillBlock(Allocate(Size), 0, Size)
                                        : Allocate(Size);
}

FIRE_EXPORT void *realloc(void *Block, size_t Size) {
  static void *NextFunction;
  auto Resize = (typeof(realloc) *)fireFindNextSymbol(&NextFunction, __func__);
  if (!(FireServerFlags & FireFillHeap))
    return Resize(Block, Size);
  size_t OldSize = malloc_usable_size(Block);
  return fillBlock(Resize(Block, Size), OldSize, Size);
}
