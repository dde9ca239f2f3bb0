// The options for replaying a trace or running a scenario.
#pragma once

#include "load/core/Histogram.h"

#include <atomic>
#include <cmath>
#include <functional>

namespace fire::load {

struct DriverOptions {
  bool isUnthrottled() const { return std::isinf(Speed); }
  /// Whether client, user or arrival \p Number belongs to this shard.
  bool belongsToShard(uint64_t Number) const {
    return Number % ShardCount == ShardNumber - 1;
  }

  /// A multiple of the trace's speed; infinity for unthrottled.
  double Speed = 1;
  /// The limits on connections and on requests in flight per connection. 0
  /// selects the default.
  unsigned MaxConnections = 0, PipelineDepth = 0;
  /// The maximum time without data from the server while a reply is pending.
  Nanos Timeout = 10 * Second;
  bool AllowAdmin = false;
  unsigned ShardNumber = 1, ShardCount = 1;
  uint64_t Seed = 1;
  /// Each replication of a scenario uses a different random sequence.
  unsigned Replication = 1;
  /// The duration of a timeline slice. 0 selects the default.
  Nanos SliceWidth = 0;

  /// Called after setup. The run's clock starts when it returns.
  std::function<void()> OnStart;
  /// Called every 100 ms with the elapsed time and the count of requests sent.
  std::function<void(Nanos, uint64_t)> OnProgress;
  /// Setting this flag stops the run within 100 ms.
  const std::atomic<bool> *StopRequested = nullptr;
};

} // namespace fire::load
