// The layout of the counter table of libfire-counter.so. `fire` passes it to a
// command as sealed descriptor 3, and all the command's processes share it.
#pragma once

#include <stdint.h>

enum {
  FireCounterDescriptor = 3,
  FireMaxModules = 1024,
  FireMaxFunctions = 1 << 18,
};

/// In the order of detect::Counter.
enum FireCounter {
  FireCalls,
  FireOutgoingCalls,
  FireAllocations,
  FireDeallocations,
  FireLocks,
  FireCounterCount,
};

struct FireModule {
  uint64_t Key; ///< 0 for an empty slot.
  char Path[4088];
};

struct FireFunction {
  uint64_t Key; ///< 0 for an empty slot.
  uint64_t Module, Offset;
  uint64_t Counts[FireCounterCount];
};

struct FireCounterTable {
  struct FireModule Modules[FireMaxModules];
  /// Index 0 counts events outside any instrumented function.
  struct FireFunction Functions[FireMaxFunctions];
};
