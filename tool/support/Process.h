// Runs a trusted command, such as a build tool, and waits for it. Experiments
// need resource limits, and do not use this interface.
#pragma once

#include "support/Files.h"

#include <functional>
#include <vector>

namespace fire {

struct ProcessSpec {
  /// The program, looked up in FIRE's own PATH, and its arguments.
  std::vector<std::string> Args;
  fs::path WorkingDirectory; ///< Empty for the current directory.
  /// "NAME=value" overrides FIRE's environment; "NAME" alone unsets the
  /// variable.
  std::vector<std::string> Environment;
  /// stdout and stderr are appended to this file, or captured if it is empty.
  fs::path LogFile;
  std::string Input;
};

struct ProcessResult {
  int Status = 0; ///< The exit status, or 128 plus the signal number.
  std::string Output, ErrorOutput;
  bool isSuccess() const { return Status == 0; }
};

/// Throws only if the program cannot be started. Thread-safe. If it is set,
/// \p WaitForProcess replaces waitpid: it maps a process id to a wait status.
ProcessResult runProcess(const ProcessSpec &Spec,
                         const std::function<int(int)> &WaitForProcess = {});

/// The arguments that run \p Command in a shell.
std::vector<std::string> makeShellArgs(const std::string &Command);

/// The last \p LineCount lines of \p Text.
std::string_view getLastLines(std::string_view Text, size_t LineCount);

} // namespace fire
