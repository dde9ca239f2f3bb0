// The files that a tree of processes accessed, and the flow of data between
// its jobs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fire {

enum AccessFlag : uint32_t {
  /// Its metadata was queried, or an access failed.
  WasLookedUp = 1 << 0,
  /// The same, by Make, Ninja or CMake, which test only existence and age.
  WasLookedUpByTool = 1 << 1,
  /// The contents that it had before the trace were read or executed.
  WasRead = 1 << 2,
  WasListed = 1 << 3,
  /// Listed by Make or CMake, to expand the wildcards of their scripts.
  WasGlobbed = 1 << 4,
  WasWritten = 1 << 5,
  /// The contents that it had before the trace, if any, no longer exist.
  WasReplaced = 1 << 6,
  ExistedAtFirstAccess = 1 << 7,
  WasReadOutsideJobs = 1 << 8,
  WasReadByScheduler = 1 << 9, ///< Make or Ninja.
  WasReadByCMake = 1 << 10,
  WasCompiled = 1 << 11,
  /// Read by a compiler that fire-cc did not start.
  WasCompiledUnintercepted = 1 << 12,
  /// An output whose inputs changed. Cleared when it is written.
  IsStaleOutput = 1 << 13,
  /// Opened for reading while IsStaleOutput was set.
  WasReadWhileStale = 1 << 14,
};

struct TracedFile {
  std::string Path; ///< Absolute, with symlinks resolved.
  uint32_t Flags = 0;
  /// The other absolute paths through which it was accessed.
  std::vector<std::string> Aliases;

  bool hasAnyFlag(uint32_t Mask) const { return (Flags & Mask) != 0; }
};

/// A command that Make or Ninja started, or a compiler or archiver that a
/// script started, with its descendants.
struct TracedJob {
  /// Indices in AccessTrace::Files. Unmodified files outside the workspace are
  /// omitted.
  std::vector<uint32_t> Reads, Writes;
  bool RunsCompiler = false;
  bool HasFailed = false;

  auto operator<=>(const TracedJob &) const = default;
};

struct AccessTrace {
  std::vector<TracedFile> Files;
  std::vector<TracedJob> Jobs;
  /// Why some accesses may be missing; empty if the trace is complete.
  std::string IncompleteReason;
  /// A process called ptrace, which fails for a process that is being traced.
  bool UsesPtrace = false;
};

} // namespace fire
