// Groups the events of a trace that must stay together: a transaction, or a
// script with the commands that it issued.
#pragma once

#include "load/trace/Trace.h"

namespace fire::load {

/// Groups are in commit order, which is the order of their last events. A
/// transaction that is incomplete at the end of the trace is in no group.
class EventGroups {
public:
  explicit EventGroups(const Trace &Source);

  size_t size() const { return GroupOffsets.size() - 1; }
  /// Indices into the trace's events.
  std::span<const uint32_t> operator[](size_t Group) const {
    return {&EventIndices[GroupOffsets[Group]],
            GroupOffsets[Group + 1] - GroupOffsets[Group]};
  }
  /// Returns the total number of events in the groups before \p Group.
  uint32_t countEventsBefore(size_t Group) const { return GroupOffsets[Group]; }

private:
  std::vector<uint32_t> EventIndices, GroupOffsets;
};

} // namespace fire::load
