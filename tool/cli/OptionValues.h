// Parses the values of options. Each error names the option, \p Flag, and its
// value, \p Text.
#pragma once

#include "support/Error.h"
#include "support/Units.h"

#include <charconv>

namespace fire {

template <class Number>
Number parsePositiveNumber(std::string_view Flag, std::string_view Text,
                           const char *Expected) {
  Number Value = 0;
  if (std::from_chars(Text.begin(), Text.end(), Value).ptr != Text.end() ||
      !(Value > 0))
    throwError("{}: '{}' is not {}", Flag, Text, Expected);
  return Value;
}

/// Returns \p Parse(\p Text), and prefixes any Error with \p Flag.
auto parseOptionValue(std::string_view Flag, std::string_view Text,
                      auto Parse) {
  try {
    return Parse(Text);
  } catch (const Error &Exception) {
    throwError("{}: {}", Flag, Exception.what());
  }
}

} // namespace fire
