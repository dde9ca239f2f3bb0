// Tracks when each key of a trace is created and deleted, and derives ordering
// constraints between the trace's event groups.
#pragma once

#include "load/core/Random.h"
#include "load/synth/EventGroups.h"

namespace fire::load {

class KeyLifecycles {
public:
  KeyLifecycles(const Trace &Source, const EventGroups &Groups);

  /// Writes a random permutation of the groups [\p First, \p End) to \p Output.
  /// No group moves across the creation or deletion of a key that it accesses.
  void shuffleGroups(uint32_t First, uint32_t End, Random &Rng,
                     std::vector<uint32_t> &Output);

  /// Appends \p Group to \p Output, preceded by the creator of any key that
  /// existed for it in the original trace but not in the output. That happens
  /// when groups are omitted or repeated.
  void appendGroup(uint32_t Group, std::vector<uint32_t> &Output);

private:
  static constexpr uint32_t None = UINT32_MAX;

  struct AccessRecord {
    uint32_t Key;
    /// The earlier group that created the key, if the key existed.
    uint32_t CreatorGroup;
    KeyEffect Operation;
  };
  struct Edge {
    uint32_t Predecessor, Successor;
  };
  class Ordering;

  std::span<const AccessRecord> getAccesses(uint32_t Group) const {
    return std::span(Accesses).subspan(
        AccessOffsets[Group], AccessOffsets[Group + 1] - AccessOffsets[Group]);
  }

  std::vector<AccessRecord> Accesses;
  std::vector<size_t> AccessOffsets;
  std::vector<bool> FlushesKeys;
  /// Sorted by Successor.
  std::vector<Edge> Edges;
  /// A key exists in the output while its entry equals Epoch.
  std::vector<uint64_t> KeyEpochs;
  uint64_t Epoch = 1;
};

} // namespace fire::load
