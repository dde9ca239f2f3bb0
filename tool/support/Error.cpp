#include "support/Error.h"

#include "support/Terminal.h"
#include "support/Text.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace fire {

void throwSystemError(const std::string &Action) {
  throwError("cannot {}: {}", Action, std::strerror(errno));
}

int runMain(const char *Program, const std::function<ExitCode()> &Body) {
  auto ReportError = [&](const char *Label, const std::exception &Failure,
                         ExitCode Status) {
    fmt::print(stderr, "{}: {} {}\n", Program,
               colourText(stderr, Colour::Red, Label),
               escapeUnprintable(Failure.what()));
    return static_cast<int>(Status);
  };
  try {
    ExitCode Status = Body();
    if (std::fflush(stdout) != 0)
      throwSystemError("write to standard output");
    return static_cast<int>(Status);
  } catch (const Error &Failure) {
    return ReportError("error:", Failure, Failure.Status);
  } catch (const std::runtime_error &Failure) {
    // Libraries report file system and parse errors with this type.
    return ReportError("error:", Failure, ExitCode::BadInput);
  } catch (const std::bad_alloc &Failure) {
    return ReportError("error: out of memory:", Failure, ExitCode::BadInput);
  } catch (const std::exception &Failure) {
    return ReportError("internal error:", Failure, ExitCode::InternalError);
  }
}

} // namespace fire
