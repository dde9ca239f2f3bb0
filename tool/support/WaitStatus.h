// Decodes the status that wait(2) reports.
#pragma once

#include <sys/wait.h>

namespace fire {

struct WaitStatus {
  explicit WaitStatus(int Status)
      : HasExited(WIFEXITED(Status)),
        Code(HasExited ? WEXITSTATUS(Status) : WTERMSIG(Status)) {}

  /// The exit status, or 128 plus the signal, as a shell reports it.
  int getShellStatus() const { return HasExited ? Code : 128 + Code; }

  bool HasExited;
  int Code; ///< The exit status, or the signal that killed the process.
};

} // namespace fire
