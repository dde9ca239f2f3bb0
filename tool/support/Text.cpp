#include "support/Text.h"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <numeric>

namespace fire {

std::string_view trimWhitespace(std::string_view Text) {
  constexpr std::string_view Whitespace = " \t\r\n\f\v";
  size_t First = Text.find_first_not_of(Whitespace);
  if (First == std::string_view::npos)
    return {};
  return Text.substr(First, Text.find_last_not_of(Whitespace) - First + 1);
}

std::string toLowerCase(std::string_view Text) {
  std::string Lower(Text);
  for (char &C : Lower)
    C = static_cast<char>(std::tolower(static_cast<unsigned char>(C)));
  return Lower;
}

std::vector<std::string> splitList(std::string_view Text, char Separator) {
  std::vector<std::string> Tokens;
  while (!Text.empty()) {
    size_t End = std::min(Text.find(Separator), Text.size());
    if (std::string_view Token = trimWhitespace(Text.substr(0, End));
        !Token.empty())
      Tokens.emplace_back(Token);
    Text.remove_prefix(std::min(End + 1, Text.size()));
  }
  return Tokens;
}

static size_t computeEditDistance(std::string_view A, std::string_view B) {
  std::vector<size_t> Row(B.size() + 1);
  std::iota(Row.begin(), Row.end(), 0);
  for (char C : A) {
    size_t Diagonal = Row[0]++;
    for (size_t J = 1; J < Row.size(); ++J) {
      size_t SubstitutionCost = Diagonal + (C != B[J - 1]);
      Diagonal = Row[J];
      Row[J] = std::min({SubstitutionCost, Row[J] + 1, Row[J - 1] + 1});
    }
  }
  return Row.back();
}

std::string formatSuggestion(std::string_view Name,
                             const std::vector<std::string> &Candidates) {
  // The cost is quadratic, and a longer name is not a typo.
  constexpr size_t MaxNameLength = 200;
  std::string LowerName = toLowerCase(Name.substr(0, MaxNameLength));
  const std::string *BestCandidate = nullptr;
  size_t MinDistance = SIZE_MAX;
  for (const std::string &Candidate : Candidates) {
    size_t Distance = computeEditDistance(
        LowerName, toLowerCase(Candidate.substr(0, MaxNameLength)));
    if (Distance < MinDistance) {
      MinDistance = Distance;
      BestCandidate = &Candidate;
    }
  }
  return BestCandidate ? fmt::format("; did you mean '{}'?", *BestCandidate)
                       : "";
}

static bool isPrintable(uint32_t CodePoint) {
  // U+0080 to U+009F are control characters, and XML forbids U+FFFE and U+FFFF.
  return CodePoint == '\n' || CodePoint == '\t' ||
         (CodePoint >= ' ' && CodePoint < 0x7f) ||
         (CodePoint > 0x9f && CodePoint != 0xfffe && CodePoint != 0xffff);
}

std::string escapeUnprintable(std::string_view Text) {
  std::string Escaped;
  const char *CopiedEnd = Text.begin(), *Cursor = CopiedEnd;
  auto AppendEscape = [&](const char *SequenceStart, uint32_t CodePoint) {
    Escaped.append(CopiedEnd, SequenceStart);
    Escaped += CodePoint > 0xff ? fmt::format("\\u{:04x}", CodePoint)
                                : fmt::format("\\x{:02x}", CodePoint);
    CopiedEnd = Cursor;
  };
  while (Cursor != Text.end()) {
    const char *FirstInvalid = utf8::find_invalid(Cursor, Text.end());
    while (Cursor != FirstInvalid) {
      const char *SequenceStart = Cursor;
      if (uint32_t CodePoint = utf8::unchecked::next(Cursor);
          !isPrintable(CodePoint))
        AppendEscape(SequenceStart, CodePoint);
    }
    if (Cursor != Text.end())
      AppendEscape(FirstInvalid, static_cast<unsigned char>(*Cursor++));
  }
  return Escaped.append(CopiedEnd, Cursor);
}

std::string quoteShellArgument(std::string_view Argument) {
  auto IsShellSafe = [](unsigned char C) {
    return std::isalnum(C) ||
           std::string_view("%+,-./:@_").find(C) != std::string_view::npos;
  };
  if (!Argument.empty() && std::ranges::all_of(Argument, IsShellSafe))
    return std::string(Argument);
  std::string Quoted = "'";
  for (char C : Argument)
    Quoted += C == '\'' ? std::string("'\\''") : std::string(1, C);
  return Quoted + "'";
}

} // namespace fire
