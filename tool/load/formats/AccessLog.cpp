// The common and combined access logs of Apache and nginx:
//   host - user [01/Jul/1995:00:00:01 -0400] "GET / HTTP/1.0" 200 6245 "-"
//   "curl"
#include "load/core/HttpFields.h"
#include "load/trace/Format.h"
#include "support/Registry.h"

#include <fmt/core.h>

#include <charconv>
#include <chrono>

namespace fire::load {
namespace {

using namespace std::chrono;
using http::getFieldOr;

constexpr std::string_view MonthNames = "JanFebMarAprMayJunJulAugSepOctNovDec";

/// Returns a negative value unless \p Text is all digits.
int parseDigits(std::string_view Text) {
  int Value = -1;
  return std::from_chars(Text.begin(), Text.end(), Value).ptr == Text.end()
             ? Value
             : -1;
}

std::optional<seconds> parseZone(std::string_view Zone) {
  int Digits = Zone.size() == 5 ? parseDigits(Zone.substr(1)) : -1;
  if (Digits < 0 || (Zone[0] != '+' && Zone[0] != '-'))
    return std::nullopt;
  return (hours(Digits / 100) + minutes(Digits % 100)) *
         (Zone[0] == '-' ? -1 : 1);
}

bool parseTime(std::string_view Text, std::string_view Zone, int64_t &Time) {
  if (Text.size() != 20)
    return false;
  size_t Month = MonthNames.find(Text.substr(3, 3));
  auto ParseField = [&](size_t Start, size_t Size = 2) {
    return static_cast<unsigned>(parseDigits(Text.substr(Start, Size)));
  };
  year_month_day Date(year(ParseField(7, 4)), month(Month / 3 + 1),
                      day(ParseField(0)));
  std::optional<seconds> Offset = parseZone(Zone);
  if (Month > MonthNames.size() || Month % 3 || !Date.ok() || !Offset ||
      ParseField(12) > 23 || ParseField(15) > 59 || ParseField(18) > 60)
    return false;
  seconds SinceEpoch = sys_days(Date).time_since_epoch() +
                       hours(ParseField(12)) + minutes(ParseField(15)) +
                       seconds(ParseField(18)) - *Offset;
  Time = microseconds(SinceEpoch).count();
  return SinceEpoch >= 0s && SinceEpoch.count() <= MaxEpochSeconds;
}

/// Consumes \p Line through \p Delimiter and returns the text before it.
/// Consumes and returns all of \p Line if \p Delimiter is absent.
std::string_view consumeUntil(std::string_view &Line,
                              std::string_view Delimiter) {
  std::string_view Prefix = Line.substr(0, Line.find(Delimiter));
  Line.remove_prefix(std::min(Line.size(), Prefix.size() + Delimiter.size()));
  return Prefix;
}

/// Consumes a space and a quoted field, without decoding escape sequences.
bool consumeQuotedField(std::string_view &Line, std::string_view &Field) {
  if (!Line.starts_with(" \""))
    return false;
  for (size_t End = 2; End < Line.size(); End += 1 + (Line[End] == '\\'))
    if (Line[End] == '"') {
      Field = Line.substr(2, End - 2);
      Line.remove_prefix(End + 1);
      return true;
    }
  return false;
}

bool parseLine(std::string_view Line, Record &Out) {
  static const Protocol *Http = findProtocol("http");
  Out.WireProtocol = Http;
  Out.Database = 0;
  auto &Tokens = Out.Tokens;
  Tokens.assign(http::ExtraFields + 1, {});
  Out.Client = consumeUntil(Line, " ");
  Tokens[http::Ident] = consumeUntil(Line, " ");
  Tokens[http::User] = consumeUntil(Line, " [");
  std::string_view Time = consumeUntil(Line, " "), RequestLine;
  Tokens[http::TimeZone] = consumeUntil(Line, "]");
  if (!parseTime(Time, Tokens[http::TimeZone], Out.Time) ||
      !consumeQuotedField(Line, RequestLine))
    return false;

  Tokens[http::Method] = consumeUntil(RequestLine, " ");
  size_t VersionOffset = RequestLine.rfind(" HTTP/");
  Tokens[http::Path] = RequestLine.substr(0, VersionOffset);
  if (VersionOffset != RequestLine.npos)
    Tokens[http::Version] = RequestLine.substr(VersionOffset + 1);
  consumeUntil(Line, " ");
  Tokens[http::Status] = consumeUntil(Line, " ");
  Tokens[http::Size] = Line.substr(0, Line.find(' '));
  Line.remove_prefix(Tokens[http::Size].size());
  if (!http::isMethod(Tokens[http::Method]) || Tokens[http::Path].empty() ||
      Tokens[http::Status].size() != 3 || Tokens[http::Size].empty())
    return false;

  if (Line.empty()) {
    Tokens.resize(http::Referer);
  } else if (std::string_view Remainder = Line;
             consumeQuotedField(Remainder, Tokens[http::Referer]) &&
             consumeQuotedField(Remainder, Tokens[http::UserAgent])) {
    Tokens[http::ExtraFields] = Remainder;
    Tokens.resize(http::ExtraFields + !Remainder.empty());
  } else {
    // Custom fields. They are printed without a referer or user agent if both
    // are empty.
    Tokens[http::Referer] = {};
    Tokens[http::ExtraFields] = Line;
  }
  return true;
}

void printRecord(const Record &Entry, std::string &Out) {
  TokenList Tokens = Entry.Tokens;
  std::string_view Zone = getFieldOr(Tokens, http::TimeZone);
  if (!parseZone(Zone))
    Zone = "+0000";
  sys_seconds LocalTime(seconds(Entry.Time / 1'000'000) + *parseZone(Zone));
  year_month_day Date(floor<days>(LocalTime));
  hh_mm_ss TimeOfDay(LocalTime - floor<days>(LocalTime));
  std::string_view Version = getFieldOr(Tokens, http::Version, "HTTP/1.1");
  size_t Start = Out.size();
  Out += fmt::format(
      "{} {} {} [{:02}/{}/{}:{:02}:{:02}:{:02} {}] \"{} {}{}{}\" {} {}",
      Entry.Client, getFieldOr(Tokens, http::Ident),
      getFieldOr(Tokens, http::User), unsigned{Date.day()},
      MonthNames.substr((unsigned{Date.month()} - 1) * 3, 3), int{Date.year()},
      TimeOfDay.hours().count(), TimeOfDay.minutes().count(),
      TimeOfDay.seconds().count(), Zone, Tokens[http::Method],
      getFieldOr(Tokens, http::Path, "/"), Version.empty() ? "" : " ", Version,
      getFieldOr(Tokens, http::Status, "200"), getFieldOr(Tokens, http::Size));
  std::string_view ExtraFields = getFieldOr(Tokens, http::ExtraFields, "");
  if (Tokens.size() > http::UserAgent &&
      (ExtraFields.empty() || !Tokens[http::Referer].empty() ||
       !Tokens[http::UserAgent].empty()))
    Out += fmt::format(" \"{}\" \"{}\"", Tokens[http::Referer],
                       Tokens[http::UserAgent]);
  Out += ExtraFields;
  // A token read from JSON Lines can contain a newline.
  while ((Start = Out.find('\n', Start)) != Out.npos)
    Out.replace(Start, 1, "\\n");
}

const Registration<Format> AccessLog({"access-log", "http", 1'000'000,
                                      parseLine, printRecord});

} // namespace
} // namespace fire::load
