// A compiled regular expression.
#pragma once

#include <memory>
#include <string>

namespace re2 {
class RE2;
} // namespace re2

namespace fire {

class Pattern {
public:
  /// POSIX extended syntax, plus \d. Throws if \p Text is invalid.
  explicit Pattern(const std::string &Text) : Pattern(Text, false) {}
  /// CMake syntax, in which braces are literal and a backslash only escapes.
  static Pattern fromCMake(const std::string &Text) { return {Text, true}; }

  /// Like CTest, searches \p Text only up to its first NUL.
  bool hasMatch(const std::string &Text) const;

  std::string Source;

private:
  Pattern(const std::string &Text, bool IsCMakeSyntax);

  std::shared_ptr<const re2::RE2> CompiledRegex;
};

} // namespace fire
