#include "cli/Warnings.h"

#include "support/Terminal.h"
#include "support/Text.h"

#include <fmt/core.h>

namespace fire {

void printWarnings(const std::vector<std::string> &Warnings) {
  for (const std::string &Warning : Warnings)
    fmt::print(stderr, "{} {}\n",
               colourText(stderr, Colour::Yellow, "warning:"),
               escapeUnprintable(Warning));
}

} // namespace fire
