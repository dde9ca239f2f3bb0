// The output of Redis's MONITOR command:
//   1700000000.000001 [0 127.0.0.1:50000] "SET" "key" "va\x00lue"
#include "load/trace/Format.h"
#include "support/Registry.h"

#include <algorithm>
#include <charconv>

namespace fire::load {
namespace {

bool consumeChar(std::string_view &Text, char Expected) {
  bool IsMatch = Text.starts_with(Expected);
  Text.remove_prefix(IsMatch);
  return IsMatch;
}

/// Consumes up to \p MaxDigits digits and returns their count.
size_t consumeDigits(std::string_view &Text, size_t MaxDigits, int64_t &Value) {
  size_t Count = 0;
  Value = 0;
  for (MaxDigits = std::min(MaxDigits, Text.size());
       Count < MaxDigits && Text[Count] >= '0' && Text[Count] <= '9'; ++Count)
    Value = Value * 10 + (Text[Count] - '0');
  Text.remove_prefix(Count);
  return Count;
}

bool consumeTime(std::string_view &Line, int64_t &Time) {
  int64_t Seconds = 0, Fraction = 0, ExtraPrecision = 0;
  if (!consumeDigits(Line, 10, Seconds) || Seconds > MaxEpochSeconds)
    return false;
  if (consumeChar(Line, '.')) {
    for (size_t Digits = consumeDigits(Line, 6, Fraction); Digits < 6; ++Digits)
      Fraction *= 10;
    consumeDigits(Line, 3, ExtraPrecision);
  }
  Time = Seconds * 1'000'000 + Fraction;
  return true;
}

/// Consumes the remainder of a token that has escape sequences, and appends the
/// decoded bytes to \p DecodeBuffer.
bool consumeEscapedToken(std::string_view &Line, std::string &DecodeBuffer) {
  while (!Line.empty()) {
    auto SpecialChar = std::ranges::find_if(
        Line, [](char C) { return C == '"' || C == '\\'; });
    DecodeBuffer.append(Line.begin(), SpecialChar);
    Line = {SpecialChar, Line.end()};
    if (consumeChar(Line, '"'))
      return true;
    std::optional<char> Byte =
        consumeChar(Line, '\\') ? consumeEscape(Line) : std::nullopt;
    if (!Byte)
      break;
    DecodeBuffer += *Byte;
  }
  return false;
}

bool parseLine(std::string_view Line, Record &Out) {
  static const Protocol *Redis = findProtocol("redis");
  Out.WireProtocol = Redis;
  consumeChar(Line, '+');
  int64_t Database = 0;
  if (!consumeTime(Line, Out.Time) || !consumeChar(Line, ' ') ||
      !consumeChar(Line, '[') || !consumeDigits(Line, 9, Database) ||
      !consumeChar(Line, ' '))
    return false;
  Out.Database = Database;
  // An IPv6 address also contains brackets.
  size_t End = Line.find("] \"");
  if (End == Line.npos)
    return false;
  Out.Client = Line.substr(0, End);
  Line.remove_prefix(End + 1);

  bool HasEscapes = Line.contains('\\');
  if (HasEscapes) {
    // Decoded text is never longer than the line, so the buffer is not
    // reallocated and earlier tokens stay valid.
    Out.DecodeBuffer.clear();
    Out.DecodeBuffer.reserve(Line.size());
  }
  Out.Tokens.clear();
  while (consumeChar(Line, ' ')) {
    End = consumeChar(Line, '"') ? Line.find('"') : Line.npos;
    if (End == Line.npos)
      return false;
    std::string_view Token = Line.substr(0, End);
    if (HasEscapes && Token.contains('\\')) {
      size_t Start = Out.DecodeBuffer.size();
      if (!consumeEscapedToken(Line, Out.DecodeBuffer))
        return false;
      Token = std::string_view(Out.DecodeBuffer).substr(Start);
    } else {
      Line.remove_prefix(End + 1);
    }
    Out.Tokens.push_back(Token);
  }
  return Line.empty();
}

bool needsEscape(char C) {
  return (static_cast<unsigned char>(C - ' ') >= 0x7f - ' ') | (C == '"') |
         (C == '\\');
}

/// Quotes and escapes \p Token as sdscatrepr in Redis does.
void printToken(std::string_view Token, std::string &Out) {
  constexpr std::string_view EscapedBytes = "\\\"\n\r\t\a\b",
                             EscapeLetters = "\\\"nrtab";
  constexpr std::string_view Hex = "0123456789abcdef";
  Out += " \"";
  for (;;) {
    auto SpecialChar = std::ranges::find_if(Token, needsEscape);
    Out += Token.substr(0, SpecialChar - Token.begin());
    if (SpecialChar == Token.end())
      break;
    Out += '\\';
    if (size_t Index = EscapedBytes.find(*SpecialChar);
        Index != EscapedBytes.npos)
      Out += EscapeLetters[Index];
    else
      Out += {'x', Hex[*SpecialChar >> 4 & 15], Hex[*SpecialChar & 15]};
    Token = {SpecialChar + 1, Token.end()};
  }
  Out += '"';
}

void printRecord(const Record &Entry, std::string &Out) {
  printSeconds(Entry.Time, Out);
  Out.append(" [").append(std::to_string(Entry.Database)).append(" ");
  Out.append(Entry.Client).append("]");
  for (std::string_view Token : Entry.Tokens)
    printToken(Token, Out);
}

const Registration<Format> RedisMonitor({"redis", "redis", 1, parseLine,
                                         printRecord});

} // namespace
} // namespace fire::load
