#include "load/scenario/VirtualUser.h"

#include "support/Text.h"

#include <re2/re2.h>

#include <ctime>

namespace fire::load {

/// The minimum capacity that browsers guarantee.
constexpr size_t MaxCookies = 50, MaxCookieBytes = 4096;

void VirtualUser::startVisit(uint64_t Index, uint64_t Seed) {
  UserIndex = Index;
  Rng = Random(Seed);
  Values.clear();
  Cookies.clear();
}

const Variable *VirtualUser::expandTemplate(const Scenario &Spec,
                                            const Template &Text,
                                            std::string &Output) {
  for (const auto &[Literal, Index] : Text.Segments) {
    Output += Literal;
    if (Index < 0)
      continue;
    const Variable &Definition = Spec.Variables[Index];
    if (Index < std::ssize(Values) && Values[Index])
      Output += *Values[Index];
    else if (Definition.Range)
      Output += std::to_string(
          Definition.Range->first +
          static_cast<int64_t>(Rng.nextBelow(Definition.Range->second -
                                             Definition.Range->first + 1)));
    else if (!Definition.Choices.empty())
      Output += Definition.Choices[Rng.nextBelow(Definition.Choices.size())];
    else if (Index == Scenario::UserVariable)
      Output += std::to_string(UserIndex + 1);
    else
      return &Definition;
  }
  return nullptr;
}

static bool matchesCookiePath(std::string_view Path,
                              std::string_view CookiePath) {
  return Path.starts_with(CookiePath) &&
         (CookiePath.empty() || CookiePath.ends_with('/') ||
          Path.size() == CookiePath.size() || Path[CookiePath.size()] == '/' ||
          Path[CookiePath.size()] == '?');
}

const Variable *VirtualUser::buildRequest(const Scenario &Spec,
                                          const Page &RequestPage,
                                          RequestBuffer &Output) {
  const Variable *UnsetVariable = nullptr;
  auto ExpandTemplate = [&](const Template &Text, std::string &Destination) {
    if (!UnsetVariable)
      UnsetVariable = expandTemplate(Spec, Text, Destination);
  };
  Output.TokenStorage.resize(RequestPage.RequestTokens.size());
  for (size_t I = 0; I < RequestPage.RequestTokens.size(); ++I) {
    Output.TokenStorage[I].clear();
    ExpandTemplate(RequestPage.RequestTokens[I], Output.TokenStorage[I]);
  }
  Output.Tokens.assign(Output.TokenStorage.begin(), Output.TokenStorage.end());
  Output.Body.clear();
  ExpandTemplate(RequestPage.Body, Output.Body);

  Output.Headers.clear();
  // Replace control characters so that a value cannot end the header line.
  auto EndLine = [&](size_t Start) {
    std::replace_if(
        Output.Headers.begin() + Start, Output.Headers.end(),
        [](unsigned char C) { return C < ' '; }, ' ');
    Output.Headers += "\r\n";
  };
  for (const auto &[Name, Value] : RequestPage.Headers) {
    size_t Start = Output.Headers.append(Name).append(": ").size();
    ExpandTemplate(Value, Output.Headers);
    EndLine(Start);
  }
  size_t Start = Output.Headers.size();
  for (const Cookie &StoredCookie : Cookies)
    if (matchesCookiePath(Output.BasePath + Output.TokenStorage.back(),
                          StoredCookie.Path))
      Output.Headers += (Output.Headers.size() == Start ? "Cookie: " : "; ") +
                        StoredCookie.Name + '=' + StoredCookie.Value;
  if (Output.Headers.size() > Start)
    EndLine(Start);
  return UnsetVariable;
}

static bool isDateInPast(std::string Date) {
  std::ranges::replace(Date, '-', ' ');
  tm ParsedTime{};
  return strptime(Date.c_str(), "%a, %d %b %Y %T", &ParsedTime) &&
         timegm(&ParsedTime) <= time(nullptr);
}

void VirtualUser::setCookie(std::string_view Line) {
  Cookie NewCookie;
  std::optional<bool> IsMaxAgeExpired;
  bool IsDateExpired = false;
  for (const std::string &Attribute :
       splitList(Line.substr(0, MaxCookieBytes), ';')) {
    size_t EqualsIndex = std::min(Attribute.find('='), Attribute.size());
    std::string Name(trimWhitespace(Attribute.substr(0, EqualsIndex))),
        Value(trimWhitespace(
            Attribute.substr(std::min(EqualsIndex + 1, Attribute.size()))));
    if (NewCookie.Name.empty())
      NewCookie = {Name, Value, "/"};
    else if (toLowerCase(Name) == "path")
      NewCookie.Path = Value;
    else if (toLowerCase(Name) == "max-age")
      IsMaxAgeExpired = Value == "0" || Value.starts_with('-');
    else if (toLowerCase(Name) == "expires")
      IsDateExpired = isDateInPast(Value);
  }
  std::erase_if(Cookies, [&](const Cookie &StoredCookie) {
    return StoredCookie.Name == NewCookie.Name &&
           StoredCookie.Path == NewCookie.Path;
  });
  if (!NewCookie.Name.empty() && !IsMaxAgeExpired.value_or(IsDateExpired) &&
      Cookies.size() < MaxCookies)
    Cookies.push_back(std::move(NewCookie));
}

void VirtualUser::processReply(const Page &RequestPage,
                               const Reply &ServerReply) {
  constexpr std::string_view HeaderPrefix = "set-cookie:";
  for (std::string_view RemainingText = ServerReply.Headers;
       !RemainingText.empty();) {
    std::string_view Line = RemainingText.substr(0, RemainingText.find('\n'));
    RemainingText.remove_prefix(Line.size() + 1);
    if (Line.size() > HeaderPrefix.size() &&
        toLowerCase(Line.substr(0, HeaderPrefix.size())) == HeaderPrefix)
      setCookie(Line.substr(HeaderPrefix.size()));
  }
  // Select one match uniformly at random, to model a user choosing a link.
  for (const auto &[Index, Pattern] : RequestPage.Extractions) {
    uint64_t MatchCount = 0;
    re2::StringPiece Match, SelectedMatch;
    for (std::string_view Text : {ServerReply.Headers, ServerReply.Body})
      for (re2::StringPiece RemainingText = Text; !RemainingText.empty();) {
        size_t PreviousSize = RemainingText.size();
        if (!RE2::FindAndConsume(&RemainingText, *Pattern, &Match))
          break;
        if (RemainingText.size() == PreviousSize)
          RemainingText.remove_prefix(1);
        else if (!Rng.nextBelow(++MatchCount))
          SelectedMatch = Match;
      }
    if (MatchCount) {
      Values.resize(std::max<size_t>(Values.size(), Index + 1));
      Values[Index] = std::string(SelectedMatch);
    }
  }
}

} // namespace fire::load
