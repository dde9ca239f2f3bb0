// The parser and printer of a log format. A format registers itself with
// Register<Format>.
#pragma once

#include "load/trace/Trace.h"

#include <optional>

namespace fire::load {

struct Format {
  std::string Name;
  /// The protocol that the format supports; empty if it supports all.
  std::string ProtocolName;
  /// The timestamp resolution, in microseconds.
  int64_t Resolution;
  /// Returns false if \p Line is not an event in this format.
  bool (*ParseLine)(std::string_view Line, Record &Out);
  /// Appends the record as one line, without the newline.
  void (*PrintRecord)(const Record &, std::string &Out);
};

/// Throws if no format is registered as \p Name.
const Format &findFormat(std::string_view Name);

/// Later than any real timestamp, and small enough that sums in nanoseconds do
/// not overflow.
constexpr int64_t MaxEpochSeconds = 8'000'000'000;

/// Appends \p Time as seconds with six decimals.
void printSeconds(int64_t Time, std::string &Out);

/// Consumes the C escape sequence at the start of \p Text, which excludes the
/// backslash, and returns the decoded byte.
std::optional<char> consumeEscape(std::string_view &Text);

} // namespace fire::load
