// FIRE's single error mechanism: an exception with a message for the user and
// an exit code.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <stdexcept>
#include <string>

namespace fire {

enum class ExitCode {
  Success = 0,
  GateFailed = 1,
  BadInput = 2,
  BadTarget = 3,
  Undecided = 4,
  InternalError = 5,
};

class Error : public std::runtime_error {
public:
  explicit Error(const std::string &Message,
                 ExitCode Status = ExitCode::BadInput)
      : std::runtime_error(Message), Status(Status) {}
  ExitCode Status;
};

/// Throws for invalid usage or input. The message should state the file, line
/// and cause, then the fix.
template <class... Args>
[[noreturn]] void throwError(fmt::format_string<Args...> Format,
                             Args &&...Values) {
  throw Error(fmt::format(Format, std::forward<Args>(Values)...));
}

/// Throws "cannot \p Action: " and the text of errno.
[[noreturn]] void throwSystemError(const std::string &Action);

/// Runs \p Body as the main function of \p Program and prints any exception.
int runMain(const char *Program, const std::function<ExitCode()> &Body);

} // namespace fire
