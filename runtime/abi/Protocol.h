// The protocol between `fire` and libfire-forkserver.so. `fire` preloads that
// library into a test program, to fork it just before main and to detect test
// case boundaries. Users never link it.
#pragma once

#include <stdint.h>
#include <sys/resource.h>

/// Descriptors that the program inherits, and that are closed before main.
enum {
  FireLibraryDescriptor = 200, ///< The library; its path may contain spaces.
  FireServerDescriptor,        ///< A stream socket; open only for a server.
};

/// Holds a set of FireServerFlag, in decimal.
#define FIRE_SERVER_VARIABLE "FIRE_SERVER"

enum FireServerFlag {
  FireServeBeforeMain = 1,
  /// In a coverage run, log a separate record at each case boundary.
  FireLogCaseCoverage = 2,
  /// Exit as soon as a GoogleTest case has failed.
  FireStopAtFailure = 4,
  /// Report whether the cases modify static variables.
  FireTrackGlobals = 8,
  /// `fire` added LD_BIND_NOW, so the program's children must not inherit it.
  FireAddedBindNow = 16,
  /// Serve from the hit at which the transient fault is about to be injected.
  /// In a request: do not fork, but advance to the hit of the active fault.
  FireServeAtInjection = 32,
  /// The control block is followed by a count N, and by N FireGlobalWrite for
  /// each case in order. Each location is set to OldValue when the case starts,
  /// and counts as unchanged if it holds NewValue when the case ends.
  FireReplayGlobals = 64,
  /// Fill the stack with a fixed pattern before main and each GoogleTest case,
  /// so that its contents do not depend on earlier cases or the start method.
  FireFillStack = 128,
  /// Fill each block from malloc with a fixed pattern.
  FireFillHeap = 256,
};

/// A server first sends one byte, if it is safe to fork. Each request carries
/// the child's stdout and stderr, and is followed by the NUL-terminated
/// arguments.
struct FireRequest {
  uint32_t Flags, ArgumentCount, ArgumentBytes;
};

struct FireReply {
  int32_t Status; ///< As from wait(), or -1 if the fork failed.
  struct rusage Usage;
};

enum FireRecordKind {
  FireBeforeMain,
  /// Between cases, or in the initialiser of a static that cases share.
  FireOutsideCases,
  FireInsideCase,
  /// main returned, and after every case the static variables had the values
  /// that they had before the first case.
  FireGlobalsUnchanged,
  /// In a coverage run: the entries are the FireGlobalWrite of the case that
  /// has just ended. These writes do not prevent FireGlobalsUnchanged.
  FireCaseWrites,
  /// The entries are a FireProgramStart. The name holds the program's path,
  /// working directory, arguments and environment as NUL-terminated strings.
  FireProgramStarted,
  FireProgramEnded, ///< The entries are a FireProgramEnd.
};

/// Read by the runtime in each program of a script. "log" adds the two records
/// above to a coverage run; "mute" discards the output; and "KEY STATUS" makes
/// the program with that key exit with that status.
#define FIRE_SCRIPT_VARIABLE "FIRE_SCRIPT"

struct FireProgramStart {
  uint64_t ProcessId;
  uint64_t Key; ///< A hash of the strings before the environment.
  uint64_t CommandStringCount;
  /// The program received no input and no extra descriptors.
  uint64_t IsStandalone;
};

struct FireProgramEnd {
  uint64_t ProcessId, Status;
  /// A hash of the program's resource limits and covered sites.
  uint64_t ExecutionHash;
};

/// A write to eight bytes of a static variable that hold no address, such as a
/// counter. Only such writes can be replayed in a run of a subset of the cases.
struct FireGlobalWrite {
  uint64_t Location, OldValue, NewValue;
};

enum { FireMaxReplayedWrites = 64 };

/// The library appends these to the FIRE_CONTROL file, each followed by the
/// case name and the entries. A case may have several records.
struct FireRecord {
  uint32_t Kind, NameSize;
  uint64_t EntryCount;
  uint64_t CpuNs, WallNs;
};
