// Maps an address to the allocation that contains it, from the chunk headers of
// glibc's main arena and from the list of mappings.
#include "forkserver/State.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <unistd.h>

enum {
  WordSize = sizeof(size_t),
  HeaderSize = 2 * WordSize,
  MappedChunkFlag = 2,
  MaxChunks = 1 << 22,
  MaxMappings = 1 << 12,
  MapsBufferSize = 1 << 20,
};

extern void *__libc_stack_end;

/// The chunks in address order, up to one that contains a requested address.
static const char **Chunks;
static size_t ChunkCount;
static const char *HeapStart, *HeapTop;

static struct Mapping {
  const char *Start, *End;
} *WritableMappings;
static size_t MappingCount;

void fireGetHeapBounds(const char **FirstChunk, const char **TopChunk) {
  *FirstChunk = *TopChunk = nullptr;
  // In a single-threaded process, the arena ends at the program break.
  struct mallinfo2 Statistics = mallinfo2();
  if (__libc_single_threaded && Statistics.arena) {
    *FirstChunk = (char *)sbrk(0) - Statistics.arena;
    *TopChunk = (char *)sbrk(0) - Statistics.keepcost;
  }
}

void fireInvalidateBlocks(void) {
  fireGetHeapBounds(&HeapStart, &HeapTop);
  ChunkCount = MappingCount = 0;
}

static size_t getSizeField(const char *Chunk) {
  return ((const size_t *)Chunk)[1];
}

static struct FireBlock findHeapBlock(const char *Address) {
  if (!Chunks)
    Chunks = (const char **)fireReserveMemory(MaxChunks * sizeof *Chunks);
  if (!ChunkCount)
    Chunks[ChunkCount++] = HeapStart + (-(uintptr_t)HeapStart % HeaderSize);
  // An address just past the end of a block belongs to that block.
  for (const char *Last;
       (Last = Chunks[ChunkCount - 1]) + HeaderSize <= Address;) {
    size_t Size = getSizeField(Last) & ~(size_t)7;
    if (Size < 2 * HeaderSize || Size > (size_t)(HeapTop - Last) ||
        ChunkCount == MaxChunks) {
      FireIsTrackingIncomplete = true;
      return (struct FireBlock){};
    }
    Chunks[ChunkCount++] = Last + Size;
  }
  size_t Low = 0, High = ChunkCount - 1;
  while (Low + 1 < High) {
    size_t Middle = (Low + High) / 2;
    *(Chunks[Middle] + HeaderSize <= Address ? &Low : &High) = Middle;
  }
  return (struct FireBlock){Chunks[Low] + HeaderSize,
                            High ? Chunks[High] - Chunks[Low] - WordSize : 0,
                            FireHeapBlock};
}

static void readMappings(void) {
  static char *Maps;
  if (!Maps) {
    Maps = fireReserveMemory(MapsBufferSize);
    WritableMappings =
        fireReserveMemory(MaxMappings * sizeof *WritableMappings);
  }
  size_t Size = fireReadFile("/proc/self/maps", Maps, MapsBufferSize - 1);
  Maps[Size] = 0;
  for (char *Line = Maps; *Line && MappingCount < MaxMappings;) {
    const char *Start = (const char *)strtoul(Line, &Line, 16);
    const char *End = (const char *)strtoul(Line + 1, &Line, 16);
    if (strncmp(Line, " rw", 3) == 0)
      WritableMappings[MappingCount++] = (struct Mapping){Start, End};
    Line = strchrnul(Line, '\n');
    Line += *Line != 0;
  }
  FireIsTrackingIncomplete |=
      !Size || Size == MapsBufferSize - 1 || MappingCount == MaxMappings;
}

static struct FireBlock findMappedBlock(const char *Address) {
  if (!MappingCount)
    readMappings();
  const struct Mapping *Mapping = WritableMappings;
  while (Mapping < WritableMappings + MappingCount && Mapping->End <= Address)
    ++Mapping;
  if (Mapping == WritableMappings + MappingCount || Address < Mapping->Start)
    return (struct FireBlock){};
  const char *StackEnd = __libc_stack_end;
  if (Mapping->Start <= StackEnd && StackEnd < Mapping->End) {
    // An object in a live frame has unknown bounds. Above the frames are the
    // program's arguments, and below them is unused memory.
    FireIsTrackingIncomplete |=
        (const char *)__builtin_frame_address(0) < Address &&
        Address < StackEnd;
    return (struct FireBlock){};
  }
  // The kernel merges adjacent mappings, so prefer the size in a chunk header.
  const char *Chunk = Address - HeaderSize;
  if ((uintptr_t)Chunk % getpagesize() == 0 && Chunk >= Mapping->Start) {
    size_t Size = getSizeField(Chunk) - MappedChunkFlag;
    if (Size && Size % getpagesize() == 0 &&
        Size <= (size_t)(Mapping->End - Chunk))
      return (struct FireBlock){Address, Size - HeaderSize, FireMappedBlock};
  }
  return (struct FireBlock){Mapping->Start, Mapping->End - Mapping->Start,
                            FireMappedBlock};
}

struct FireBlock fireFindBlock(const char *Address) {
  if (HeapStart <= Address && Address < HeapTop + HeaderSize)
    return findHeapBlock(Address);
  struct dl_find_object Module;
  if ((uintptr_t)Address < 1 << 16 ||
      (HeapTop <= Address && Address < (const char *)sbrk(0) && HeapTop) ||
      _dl_find_object((void *)Address, &Module) == 0)
    return (struct FireBlock){};
  return findMappedBlock(Address);
}
