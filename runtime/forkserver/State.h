// The parts of the state that GlobalState.c compares between test cases.
#pragma once

#include "forkserver/Server.h"

enum FireRangeKind {
  FireVariable,
  FireLocalStatic,
  /// Pointers in these two lead to buffers and caches, and are not followed.
  FireLibcData,
  FireStandardLibraryData,
  FireHeapBlock,
  FireMappedBlock,
};

/// Set if some state cannot be found, or exceeds the size of a snapshot.
extern bool FireIsTrackingIncomplete;

void fireAddRange(const char *Start, size_t Size, enum FireRangeKind Kind);

/// Adds the static variables of the loaded modules, except the harmless ones.
void fireAddModuleRanges(void);

struct FireBlock {
  const char *Start;
  size_t Size; ///< 0 if there is no block.
  enum FireRangeKind Kind;
};

/// Returns the heap block or writable mapping that contains \p Address, unless
/// it is part of a module.
struct FireBlock fireFindBlock(const char *Address);
/// Must precede fireFindBlock if the program has run since the previous call.
void fireInvalidateBlocks(void);
/// Returns the first chunk and the top chunk of glibc's main arena, or nulls.
void fireGetHeapBounds(const char **FirstChunk, const char **TopChunk);

/// Hashes the state that the kernel and the processor keep for this process.
uint64_t fireHashProcessAttributes(void);
