// The interface of a synthetic trace generator. Each generator registers itself
// with Register<Generator>.
#pragma once

#include "load/trace/Trace.h"

#include <functional>
#include <optional>

namespace fire::load {

/// Times are in microseconds.
struct SynthOptions {
  int64_t Interval = 0;
  /// Defaults to the source trace's duration.
  std::optional<int64_t> Duration;
  /// Whether to fit Duration by scaling each phase instead of repeating the
  /// trace.
  bool ShouldStretch = false;
  /// Events per second, as a multiple of the source trace's rate.
  double Rate = 1;
  uint64_t Seed = 1;
};

/// Receives a source event and its new time, relative to the start.
using EventSink = std::function<void(const Event &, int64_t Time)>;

struct Generator {
  std::string Name;
  void (*Generate)(const Trace &Source, const SynthOptions &,
                   const EventSink &);
};

/// Runs the generator named \p Method, and passes each event to \p Write.
void synthesizeTrace(const Trace &Source, std::string_view Method,
                     const SynthOptions &,
                     const std::function<void(const Record &)> &Write);

/// Parses a percentage of the trace's length, such as "1%", or a duration.
int64_t parseInterval(std::string_view Text, const Trace &Source);

} // namespace fire::load
