// Runs one version of a workload in a sandbox, under the monitor, and checks
// that each run produces the expected output.
#pragma once

#include "experiment/FaultExecution.h"
#include "monitor/Record.h"

namespace fire {

/// Exception when a profiled run's result differs from the golden run's.
struct ProfiledRunFailure {
  Verdict RunVerdict;
};

class ProfileRecorder {
public:
  /// \p Suite must have completed its golden run on the build in
  /// \p TestExecutor.
  ProfileRecorder(const Settings &Config, Executor &TestExecutor,
                  TestSuite Suite, std::vector<FireFault> Faults = {});

  /// Performs one full run without the monitor, whose window could truncate it.
  ExperimentResult verifyOutput();
  /// Performs the discarded warm-up runs and returns the sampling interval
  /// derived from their duration.
  Nanoseconds runWarmUp();
  monitor::Profile recordProfile(Nanoseconds Interval);

private:
  Executor &TestExecutor;
  TestSuite RelaxedSuite; ///< Limits raised to allow for a delay or a leak.
  std::vector<FireFault> Faults;
  const ProfileRules &Rules;
};

} // namespace fire
