// Runs a trace or a scenario against a server. This is the interface for
// other libraries:
//
//   Run Result =
//       TrafficSource("shop.yaml").runLoad(Target::parseUrl(Url), {});
//
// Result.computeTotal() has the counts and a digest of the replies,
// Result.Errors the errors by kind, and Result.Timeline the counts over time.
// The pipeline:
//
//   log ─ formats ─ trace ─ synth ─ trace ─┐
//                                scenario ─┴─ driver ─ protocols ─ results
#pragma once

#include "load/core/Options.h"
#include "load/core/Target.h"
#include "load/results/Results.h"
#include "support/Files.h"

#include <sys/types.h>

namespace fire::load {

class Trace;
struct Scenario;

class TrafficSource {
public:
  /// Reads \p File as a scenario if its extension is .yaml or .yml, and
  /// otherwise as a trace.
  explicit TrafficSource(const fs::path &File);

  /// Computes the load that runLoad() would send, without sending it.
  Plan computePlan(const DriverOptions &Options) const;

  /// A server failure does not throw: it is recorded in the run's Errors and
  /// FailureReason. If \p MonitoredPid is not 0, the run includes the resource
  /// profile of that process and its children.
  Run runLoad(const Target &Server, DriverOptions Options,
              pid_t MonitoredPid = 0) const;

  /// Warnings from parsing the file.
  std::vector<std::string> Warnings;

private:
  void validateOptions(const DriverOptions &Options) const;

  std::string Name;
  uint64_t Hash = 0;
  /// Both are set if the scenario varies the speed of a trace.
  std::shared_ptr<const Scenario> LoadScenario;
  std::shared_ptr<const Trace> LoadTrace;
};

} // namespace fire::load
