// The library calls that FIRE can make fail, and how each one fails.
#pragma once

#include "support/Yaml.h"

namespace fire {

struct CallInfo {
  enum class ErrorReporting {
    SetsErrno,          ///< Returns FailureResult and sets errno.
    ReturnsErrorNumber, ///< Returns the error's number.
    Throws,             ///< `new`: throws, or returns null in its nothrow form.
  };
  enum class StreamFailure {
    SetsError,
    DiscardsOutput, ///< The buffered output is lost too.
    Closes,
  };
  static constexpr int NoArgument = -1, StandardOutput = -2;

  std::string Name, Group;
  long FailureResult = 0;
  std::vector<std::string> Errors; ///< The first is the default.
  ErrorReporting ErrorConvention = ErrorReporting::SetsErrno;
  int StreamArgument =
      NoArgument; ///< The argument whose error flag a failure sets.
  int CountArgument =
      NoArgument;             ///< The argument that the `short` model reduces.
  bool RunsOnFailure = false; ///< Releases its resource even on failure.
  StreamFailure StreamEffect = StreamFailure::SetsError;
};

const std::vector<CallInfo> &getBuiltInCalls();

/// Reads one entry of a fault file's `calls:`.
CallInfo readCall(const Yaml &Entry);

/// Returns the last of \p Calls named \p Name, so that a user's declaration
/// overrides a built-in one.
const CallInfo *findCall(const std::vector<CallInfo> &Calls,
                         std::string_view Name);

/// Returns the errno value for a name such as ENOSPC. Throws if it is unknown.
int parseErrorNumber(std::string_view Name);

} // namespace fire
