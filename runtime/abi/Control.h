// The control block that `fire` shares with a program under test: the active
// faults and their sensor counters. FIRE_CONTROL names a file that holds one
// FireControl and its coverage table. The mapping is shared, so its contents
// survive a crash.
#pragma once

#include <stdint.h>

enum {
  FireControlVersion = 0x46495202,
  FireMaxFaults = 8,
  FireMaxSamples = 16,
  FireMaxObjects = 4096,
};

/// The kind of a value. Models and sites hold bit masks of these.
enum FireKind {
  FireSigned = 1,
  FireUnsigned = 2,
  FireBool = 4,
  FireReal = 8,
  FirePointer = 16,
  FireBytes = 32, ///< A string, span or buffer.
  FireCall = 64,  ///< The outcome of a library call.
  FireOtherKind = 128,
};

/// Selects the hits at which a fault injects. All zeros means permanent. Hits
/// are numbered from 1 in each process, after the filters are applied.
struct FireTrigger {
  uint64_t FirstHit;    ///< Transient: the first hit that injects.
  uint64_t Period;      ///< Intermittent: every Nth hit starts a burst.
  double Probability;   ///< Intermittent: probability of a burst per hit.
  uint64_t BurstLength; ///< Injections per burst; 0 means 1.

  uint64_t ObjectNumber; ///< Filter: only the Nth object to reach the site.
  uint64_t ThreadNumber; ///< Filter: only the Nth thread to reach the site.
  uint64_t CallerId;     ///< Filter: only while the scope with this id is open.
  uint64_t FromNs, UntilNs; ///< Filter: time since EpochNs; 0 is unbounded.
};

/// A model parameter in both representations, because a site can have an
/// integer or a floating-point type.
struct FireNumber {
  int64_t Integer;
  double Real;
};

struct FireFault {
  uint64_t SiteId;
  char Model[24]; ///< A fault model's name; empty for a mutant.
  struct FireNumber Parameters[2];
  uint64_t Seed;
  int64_t EnumMin, EnumMax; ///< An enum's range; both 0 for other types.
  uint64_t StoresValue;     ///< Whether an attribute keeps the corrupted value.
  struct FireTrigger Trigger;
};

struct FireSample {
  uint64_t Hit;
  uint64_t Before, After; ///< Bit patterns; for FireBytes, sizes.
  uint32_t Kind, Width;
};

struct FireSensor {
  uint64_t HitCount, InjectionCount;
  struct FireSample Samples[FireMaxSamples]; ///< The first injections.
};

/// The low bits of a coverage entry. The higher bits hold the site id.
enum FireCoverageFlag {
  FireReached = 1,
  FireWouldDiffer = 2, ///< Unset only if the mutant never changed a value.
  FireCoverageFlagBits = 2,
};

/// In a file's site table, marks a slot that holds the index of an earlier
/// guard. The slot's guard is then enabled whenever that earlier guard is.
static const uint64_t FireFollowsGuard = (uint64_t)1 << 63;

/// A process may clear its environment, but it inherits its resource limits.
/// The soft RLIMIT_LOCKS, which Linux does not enforce, is this value plus the
/// id of a process whose last argument is the path of the control file.
static const uint64_t FireLocatorBase = (uint64_t)0x46495245 << 32;

struct FireControl {
  uint32_t Version;
  uint32_t FaultCount;
  /// The length of the uint64_t table that follows this struct: a power of two
  /// above the site count. A nonzero value selects a coverage run, which
  /// injects nothing and inserts each executed site. Free entries are 0.
  uint64_t CoverageTableSize;
  uint64_t AttachCount; ///< How often a process attached to this block.
  /// CLOCK_MONOTONIC at the start of time windows. The first process sets it
  /// if it is 0.
  uint64_t EpochNs;
  uint64_t IsRefused; ///< Set when the runtime cannot apply a requested fault.
  /// The processes that loaded the runtime but have no rewritten file.
  uint64_t UninstrumentedCount;
  /// The block records the coverage of programs that a build runs. A program
  /// that only lists its test cases ignores it.
  uint64_t IsForBuild;
  struct FireFault Faults[FireMaxFaults];
  struct FireSensor Sensors[FireMaxFaults];
};
