// The socket protocol between fire-keeper and the monitor. fire-keeper sends
// one report when it starts the command and one when all processes have exited.
// The monitor sends a byte to stop the command, and closes the socket to make
// fire-keeper exit.
#pragma once

#include <stdint.h>
#include <sys/resource.h>

enum { SubreaperChannel = 3 };

struct SubreaperReport {
  /// The start or exit time of the command, on CLOCK_MONOTONIC.
  int64_t Nanoseconds;
  /// The errno of a command that could not be started, or 0.
  int StartError;
  /// The command's wait(2) status.
  int Status;
  /// The total for the command and all its descendants.
  struct rusage ResourceUsage;
};
