// Internal interface of libfire-forkserver.so. The library never allocates from
// the program's heap, so the heap layout is the same as without the library.
#pragma once

#include "abi/Interpose.h"
#include "abi/Protocol.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/// Repeated, it is an invalid address, so dereferencing it always crashes.
enum { FireFillByte = 0xaa };

/// The active set of FireServerFlag.
extern unsigned FireServerFlags;

/// Null if the program has not loaded the runtime (yet).
extern void __fire_rearm(void) __attribute__((weak, visibility("default")));
extern void (*__fire_before_transient)(void)
    __attribute__((weak, visibility("default")));

/// Maps \p Size bytes of zeroed memory, committed on first use.
void *fireReserveMemory(size_t Size);

/// Returns the number of bytes stored in \p Buffer.
size_t fireReadFile(const char *Path, char *Buffer, size_t Capacity);

/// Returns the process id without calling the interposed getpid().
pid_t fireGetProcessId(void);

/// With FireFillStack, fills the unused stack below the caller.
void fireFillStack(void);

/// Returns false if a forked child would behave differently from this process.
bool fireTakeSnapshot(bool IsInMain);
/// Restores the snapshot, with \p OutputDescriptors as stdout and stderr.
bool fireRestoreSnapshot(const int OutputDescriptors[2]);

void fireEnterMain(void);
void fireLeaveMain(void);

/// Finds the static variables of the loaded modules.
void fireFindGlobals(void);
/// Copies the variables, and the heap blocks reachable from them, as the
/// baseline for later comparisons.
void fireSnapshotGlobals(void);
/// Updates the baseline of each local static that has just been initialised.
void fireSnapshotNewStatics(void);
/// Also returns false if tracking is incomplete.
bool fireAreGlobalsUnchanged(void);
bool fireAreLocalStaticsUnchanged(void);
/// Stores up to FireMaxReplayedWrites changes of non-address values in
/// \p Writes, adds them to the baseline, and returns their count.
size_t fireCollectWrites(struct FireGlobalWrite *Writes);
/// Sets the baseline at \p Location to \p Value. With \p ShouldStore, also
/// writes \p Value to the variable.
void fireSetExpectedValue(uint64_t Location, uint64_t Value, bool ShouldStore);
