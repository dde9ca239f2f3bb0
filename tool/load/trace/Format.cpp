#include "load/trace/Format.h"

#include "support/Error.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <charconv>

namespace fire::load {

const Format &findFormat(std::string_view Name) {
  std::vector<std::string> FormatNames;
  for (const Format &Candidate : getRegistry<Format>()) {
    if (Candidate.Name == toLowerCase(Name))
      return Candidate;
    FormatNames.push_back(Candidate.Name);
  }
  throwError("unknown trace format '{}'{}", Name,
             formatSuggestion(Name, FormatNames));
}

void printSeconds(int64_t Time, std::string &Out) {
  char Text[32];
  char *Point = std::to_chars(Text, Text + 20, Time / 1'000'000).ptr;
  // Adding 1'000'000 pads with zeros; the decimal point overwrites the leading
  // 1.
  char *End = std::to_chars(Point, Point + 7, Time % 1'000'000 + 1'000'000).ptr;
  *Point = '.';
  Out.append(Text, End);
}

std::optional<char> consumeEscape(std::string_view &Text) {
  constexpr std::string_view EscapeLetters = "\\\"nrtabv",
                             EscapedBytes = "\\\"\n\r\t\a\b\v";
  uint8_t Byte = 0;
  if (Text.size() >= 3 && Text[0] == 'x' &&
      std::from_chars(&Text[1], &Text[1] + 2, Byte, 16).ptr == &Text[1] + 2) {
    Text.remove_prefix(3);
    return static_cast<char>(Byte);
  }
  size_t Index =
      Text.empty() ? EscapeLetters.npos : EscapeLetters.find(Text[0]);
  if (Index == EscapeLetters.npos)
    return std::nullopt;
  Text.remove_prefix(1);
  return EscapedBytes[Index];
}

} // namespace fire::load
