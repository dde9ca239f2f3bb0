// Selects the events of a trace to send, and computes their due times.
#pragma once

#include "load/core/Options.h"
#include "load/results/Run.h"
#include "load/trace/Trace.h"

namespace fire::load {

class Shape;

struct ReplaySchedule {
  /// \p Speed, if not null, varies the speed over time. Events after its end
  /// are dropped.
  ReplaySchedule(const Trace &Source, const DriverOptions &Options,
                 const Shape *Speed);

  /// Indices into the trace.
  std::vector<uint32_t> EventIndices;
  /// Parallel to EventIndices; empty if unthrottled.
  std::vector<Nanos> DueTimes;
  /// The due time of the last event across all shards.
  Nanos Duration = 0;
  CountMap SkippedCounts;
};

Run replayTrace(const Trace &Source, const ReplaySchedule &Schedule,
                const Target &Server, const DriverOptions &Options);

} // namespace fire::load
