#include "support/Terminal.h"

#include "support/Environment.h"

#include <fmt/core.h>

#include <cstdlib>
#include <unistd.h>

namespace fire {

bool isTerminal(FILE *Stream) {
  return Stream && isatty(fileno(Stream)) &&
         getEnvironmentVariable("TERM") != "dumb";
}

std::string colourText(FILE *Stream, Colour TextColour, std::string_view Text) {
  if (!isTerminal(Stream) || !getEnvironmentVariable("NO_COLOR").empty())
    return std::string(Text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(TextColour), Text);
}

void showProgress(std::string_view Text) {
  if (isTerminal(stderr))
    fmt::print(stderr, "\r{}\x1b[K", Text);
}

} // namespace fire
