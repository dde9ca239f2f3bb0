// The tokens of an HTTP event: the fields of an access log, verbatim. Those
// after the path are optional.
#pragma once

#include "load/core/Protocol.h"

namespace fire::load::http {

enum FieldIndex {
  Method,
  Path,
  Version,
  Status,
  Size,
  Ident,
  User,
  TimeZone,
  Referer,
  UserAgent,
  ExtraFields
};

inline std::string_view getFieldOr(TokenList Tokens, size_t Index,
                                   std::string_view Default = "-") {
  return Index < Tokens.size() ? Tokens[Index] : Default;
}

inline bool isMethod(std::string_view Text) {
  return !Text.empty() && Text.size() <= 20 &&
         Text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ-") == Text.npos;
}

} // namespace fire::load::http
