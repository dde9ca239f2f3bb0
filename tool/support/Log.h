// Prints status messages to stderr.
#pragma once

#include "support/Text.h"

#include <fmt/core.h>

namespace fire {

template <class... Args>
void logInfo(fmt::format_string<Args...> Format, Args &&...Values) {
  fmt::print(
      stderr, "fire: {}\n",
      escapeUnprintable(fmt::format(Format, std::forward<Args>(Values)...)));
}

} // namespace fire
