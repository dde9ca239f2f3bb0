// Records the profile of a command, or of a process that is already running.
#pragma once

#include "monitor/Profile.h"

#include <chrono>
#include <functional>
#include <stop_token>
#include <sys/types.h>

namespace fire::monitor {

struct SamplingOptions {
  std::chrono::nanoseconds Interval = std::chrono::milliseconds(100);
  /// The maximum recording duration; 0 for no limit.
  std::chrono::nanoseconds Window = std::chrono::seconds(30);
  bool SampleGpus = true;
};

struct Recording {
  Profile Samples;
  /// The window ended before the command, which was then stopped.
  bool IsTruncated = false;
  /// The wait(2) status; 0 if IsTruncated.
  int Status = 0;
};

/// Starts the program \p Arguments, with \p Channel as its descriptor 3, and
/// returns a function that waits for it to exit. The launcher chooses the
/// working directory, environment, streams, limits and namespaces.
using Launcher = std::function<std::function<void()>(
    const std::vector<std::string> &Arguments, int Channel)>;

/// Launches a child whose stdin is /dev/null and whose stderr is inherited. Its
/// stdout goes to stderr if \p ShowOutput is set, and is discarded otherwise.
Launcher makeDefaultLauncher(bool ShowOutput = false);

/// Runs \p Command once, stopping early if \p Stop is requested. All its
/// processes are terminated before this returns.
Recording recordCommand(const std::vector<std::string> &Command,
                        const SamplingOptions &Options,
                        const Launcher &LaunchCommand = makeDefaultLauncher(),
                        const std::stop_token &Stop = {});

/// Records \p Pid and its descendants until it exits, the window ends or
/// \p Stop is requested. The process is not signalled.
Profile recordProcess(pid_t Pid, const SamplingOptions &Options,
                      const std::stop_token &Stop = {});

} // namespace fire::monitor
