#include "support/Units.h"

#include "support/Error.h"
#include "support/Text.h"

#include <charconv>
#include <cmath>

namespace fire {

using Unit = std::pair<std::string_view, double>;

static double parseQuantity(std::string_view Text, std::string_view Kind,
                            std::initializer_list<Unit> Units) {
  Text = trimWhitespace(Text);
  double Number = -1;
  const char *NumberEnd = std::from_chars(Text.begin(), Text.end(), Number).ptr;
  std::string UnitName = toLowerCase(trimWhitespace({NumberEnd, Text.end()}));
  std::string UnitNames;
  for (auto [Name, Scale] : Units) {
    bool IsInRange = Number >= 0 && Number * Scale < 0x1p62;
    if (IsInRange &&
        (UnitName == toLowerCase(Name) || (!Number && UnitName.empty())))
      return Number * Scale;
    UnitNames += fmt::format("{}{}", UnitNames.empty() ? "" : ", ", Name);
  }
  throwError("'{}' is not a {}: expected a non-negative number and a unit ({})",
             Text, Kind, UnitNames);
}

std::chrono::nanoseconds parseDuration(std::string_view Text) {
  return std::chrono::nanoseconds(std::llround(parseQuantity(Text, "duration",
                                                             {{"us", 1e3},
                                                              {"ms", 1e6},
                                                              {"s", 1e9},
                                                              {"m", 6e10},
                                                              {"min", 6e10},
                                                              {"h", 36e11}})));
}

uint64_t parseSize(std::string_view Text) {
  return std::llround(parseQuantity(Text, "size",
                                    {{"B", 1},
                                     {"kB", 0x1p10},
                                     {"KiB", 0x1p10},
                                     {"MB", 0x1p20},
                                     {"MiB", 0x1p20},
                                     {"GB", 0x1p30},
                                     {"GiB", 0x1p30}}));
}

double parsePercent(std::string_view Text) {
  return parseQuantity(Text, "percentage", {{"%", 0.01}});
}

Shard parseShard(std::string_view Text) {
  Shard Result;
  if (Text.empty())
    return Result;
  auto ParseNumber = [](std::string_view Digits) {
    unsigned Value = 0;
    auto ParseResult = std::from_chars(Digits.begin(), Digits.end(), Value);
    return ParseResult.ptr == Digits.end() ? Value : 0;
  };
  size_t SlashOffset = Text.find('/');
  Result = {ParseNumber(Text.substr(0, SlashOffset)),
            ParseNumber(Text.substr(SlashOffset + 1))};
  if (SlashOffset == Text.npos || !Result.Number ||
      Result.Number > Result.Count || Result.Count > 999'999)
    throwError("--shard: '{}' is not K/N with K from 1 to N", Text);
  return Result;
}

} // namespace fire
