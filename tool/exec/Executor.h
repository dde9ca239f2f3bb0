// The interface through which golden runs and experiments run commands.
#pragma once

#include "exec/RunSpec.h"
#include "support/Files.h"

namespace fire {

/// Runs one command at a time. Unless a RunSpec is a continuation, it sees no
/// effect of an earlier one. One with no arguments only restores the files.
class Executor {
public:
  virtual ~Executor() = default;

  RunResult runCommand(RunSpec Spec) {
    return runWithChannel(std::move(Spec), FileDescriptor());
  }
  /// Like runCommand, but a newly spawned command has \p Channel as
  /// descriptor 3.
  virtual RunResult runWithChannel(RunSpec Spec, FileDescriptor Channel) = 0;
  /// Kills the processes left by runs with KeepsProcesses.
  virtual void endExperiment() = 0;
};

} // namespace fire
