#include "oracle/Compare.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fmt/core.h>
#include <optional>

namespace fire {
namespace {

/// Reads the lines that match no ignore pattern, including their newlines.
struct LineReader {
  std::optional<std::string_view> readLine(const OutputTolerance &Tolerance) {
    while (!RemainingText.empty()) {
      std::string_view Line = RemainingText.substr(
          0, std::min(RemainingText.find('\n'), RemainingText.size() - 1) + 1);
      RemainingText.remove_prefix(Line.size());
      ++LineNumber;
      if (std::ranges::none_of(
              Tolerance.IgnorePatterns, [&](const Pattern &IgnorePattern) {
                return IgnorePattern.hasMatch(
                    std::string(Line.substr(0, Line.find('\n'))));
              }))
        return Line;
    }
    return {};
  }

  std::string_view RemainingText;
  size_t LineNumber = 0;
};

std::optional<double> consumeNumber(std::string_view &Text) {
  double Value = 0;
  size_t DigitIndex = Text.find_first_not_of("-.");
  if (DigitIndex > 2 || !isdigit(static_cast<unsigned char>(Text[DigitIndex])))
    return {};
  auto [End, ErrorCode] = std::from_chars(Text.begin(), Text.end(), Value);
  if (ErrorCode != std::errc())
    return {};
  Text.remove_prefix(End - Text.begin());
  return Value;
}

bool isWithinTolerance(std::string_view Golden, std::string_view Actual,
                       const OutputTolerance &Tolerance) {
  if (Golden == Actual)
    return true;
  if (Tolerance.AbsoluteTolerance == 0 && Tolerance.RelativeTolerance == 0)
    return false;
  for (;;) {
    // The width of a number may change the padding before it.
    for (std::string_view *Text : {&Golden, &Actual})
      Text->remove_prefix(std::min(Text->find_first_not_of(' '), Text->size()));
    if (Golden.empty() || Actual.empty())
      return Golden == Actual;
    std::optional GoldenValue = consumeNumber(Golden),
                  ActualValue = consumeNumber(Actual);
    if (GoldenValue && ActualValue) {
      if (std::abs(*ActualValue - *GoldenValue) >
          std::max(Tolerance.AbsoluteTolerance,
                   Tolerance.RelativeTolerance * std::abs(*GoldenValue)))
        return false;
    } else if (GoldenValue || ActualValue || Golden[0] != Actual[0]) {
      return false;
    } else {
      Golden.remove_prefix(1);
      Actual.remove_prefix(1);
    }
  }
}

std::string formatDiffLine(char Prefix, std::optional<std::string_view> Line) {
  constexpr size_t MaxLineWidth = 200;
  if (!Line)
    return "";
  bool HasNewline = Line->ends_with('\n');
  Line->remove_suffix(HasNewline);
  return fmt::format("{} {}{}\n", Prefix, Line->substr(0, MaxLineWidth),
                     Line->size() > MaxLineWidth ? "..."
                     : HasNewline                ? ""
                                                 : " (no line end)");
}

} // namespace

std::string compareText(std::string_view Golden, std::string_view Actual,
                        const OutputTolerance &Tolerance) {
  constexpr unsigned MaxReportedLines = 5;
  std::string Report;
  if (Golden == Actual)
    return Report;
  LineReader GoldenReader{Golden}, ActualReader{Actual};
  for (unsigned ReportedCount = 0;;) {
    std::optional GoldenLine = GoldenReader.readLine(Tolerance),
                  ActualLine = ActualReader.readLine(Tolerance);
    if (!GoldenLine && !ActualLine)
      return Report;
    if (GoldenLine && ActualLine &&
        isWithinTolerance(*GoldenLine, *ActualLine, Tolerance))
      continue;
    if (ReportedCount++ == MaxReportedLines)
      return Report + "...\n";
    Report += fmt::format(
        "line {}\n{}{}",
        ActualLine ? ActualReader.LineNumber : GoldenReader.LineNumber,
        formatDiffLine('-', GoldenLine), formatDiffLine('+', ActualLine));
  }
}

} // namespace fire
