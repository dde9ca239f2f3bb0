#include "load/core/Target.h"

#include "support/Error.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <algorithm>
#include <charconv>

namespace fire::load {

static std::string percentDecode(std::string_view Text) {
  std::string Bytes;
  for (size_t I = 0; I < Text.size(); ++I) {
    uint8_t Byte = Text[I];
    if (const char *Digits = Text.data() + I + 1;
        Byte == '%' && I + 2 < Text.size()) {
      bool IsEscape =
          std::from_chars(Digits, Digits + 2, Byte, 16).ptr == Digits + 2;
      Byte = IsEscape ? Byte : '%';
      I += IsEscape ? 2 : 0;
    }
    Bytes += static_cast<char>(Byte);
  }
  return Bytes;
}

// Error messages never quote the URL, which may contain a password.
Target Target::parseUrl(std::string_view Url) {
  Target Result;
  size_t SchemeEnd = Url.find("://");
  if (SchemeEnd == Url.npos)
    throwError("the target is not a URL: it has no '://'; expected a URL such "
               "as redis://localhost:6379 or http://localhost:8080");
  std::string_view SchemeText = Url.substr(0, SchemeEnd),
                   AfterScheme = trimWhitespace(Url.substr(SchemeEnd + 3));
  if (size_t Equals = SchemeText.rfind('='); Equals != Url.npos) {
    Result.Name = SchemeText.substr(0, Equals);
    SchemeText.remove_prefix(Equals + 1);
  }
  std::string Scheme = toLowerCase(trimWhitespace(SchemeText));
  std::vector<std::string> SupportedSchemes;
  for (const Protocol &Candidate : getRegistry<Protocol>()) {
    SupportedSchemes.insert(SupportedSchemes.end(),
                            {Candidate.Name, Candidate.Name + 's'});
    if (Scheme == Candidate.Name || Scheme == Candidate.Name + 's')
      Result.WireProtocol = &Candidate;
  }
  if (!Result.WireProtocol)
    throwError("unknown protocol '{}' in the target{}", Scheme,
               formatSuggestion(Scheme, SupportedSchemes));
  Result.UseTls = Scheme != Result.WireProtocol->Name;
  Result.Port = Result.UseTls ? Result.WireProtocol->DefaultTlsPort
                              : Result.WireProtocol->DefaultPort;

  std::string_view Host =
      AfterScheme.substr(0, AfterScheme.find_first_of("/?#"));
  Result.Path = AfterScheme.substr(Host.size());
  if (Result.Path.find_first_of("?#@") != Url.npos)
    throwError("the path of the target URL contains '?', '#' or '@'; in a "
               "password, percent-encode / ? # as %2F %3F %23");
  Result.Path.erase(Result.Path.find_last_not_of('/') + 1);
  if (size_t AtSignOffset = Host.rfind('@'); AtSignOffset != Url.npos) {
    size_t Colon = Host.substr(0, AtSignOffset).find(':');
    // As in redis-cli, user information without a colon is the password.
    size_t PasswordOffset = Colon == Url.npos ? 0 : Colon + 1;
    Result.User = percentDecode(Host.substr(0, PasswordOffset ? Colon : 0));
    Result.Password = percentDecode(
        Host.substr(PasswordOffset, AtSignOffset - PasswordOffset));
    Host.remove_prefix(AtSignOffset + 1);
  }
  Result.Authority = Host;
  if (size_t Colon = Host.rfind(':');
      Colon != Url.npos && !Host.ends_with(']')) {
    auto [End, ErrorCode] =
        std::from_chars(Host.begin() + Colon + 1, Host.end(), Result.Port);
    if (End != Host.end() || ErrorCode != std::errc() || !Result.Port)
      throwError(
          "the port of the target URL is not an integer from 1 to 65535");
    Host = Host.substr(0, Colon);
  }
  Result.Host = Host.starts_with('[') && Host.ends_with(']')
                    ? Host.substr(1, Host.size() - 2)
                    : Host;
  if (Result.Host.empty() ||
      std::ranges::any_of(Host, [](unsigned char C) { return C <= ' '; }))
    throwError("the host of the target URL {}",
               Result.Host.empty()
                   ? "is empty"
                   : "contains whitespace or a control character");
  if (Result.Name.empty())
    Result.Name =
        fmt::format("{}://{}{}", Scheme, Result.Authority, Result.Path);
  return Result;
}

} // namespace fire::load
