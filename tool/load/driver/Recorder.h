// Records the commands that a running Redis server receives, using MONITOR.
#pragma once

#include "load/core/Options.h"
#include "load/core/Target.h"
#include "support/Files.h"

namespace fire::load {

struct RecordOptions {
  fs::path File;
  /// If empty, the format is inferred from the extension of File.
  std::string Format;
  /// Limits on the recording; 0 for no limit.
  Nanos Duration = 0;
  uint64_t MaxEvents = 0;
  /// Called once MONITOR is active, so that every later command is recorded.
  std::function<void()> OnStart;
  const std::atomic<bool> *StopRequested = nullptr;
};

/// Returns the event count. The events recorded before an exception are kept.
uint64_t recordTraffic(const Target &Server, const RecordOptions &Options);

} // namespace fire::load
