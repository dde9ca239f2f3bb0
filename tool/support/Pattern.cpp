#include "support/Pattern.h"

#include "support/Error.h"

#include <re2/re2.h>

namespace fire {

/// Appends the bracket expression that starts at \p Index to \p Result, and
/// returns its last index. Unlike in RE2, a backslash in it is literal.
static size_t translateBrackets(const std::string &Text, size_t Index,
                                std::string &Result) {
  // A ] that comes first is a member of the set.
  size_t FirstMember = Index + (Text[Index + 1] == '^' ? 2 : 1);
  for (; Index < Text.size(); ++Index) {
    size_t ClassEnd = Text.find(":]", Index);
    if (Index >= FirstMember && Text.compare(Index, 2, "[:") == 0 &&
        ClassEnd != Text.npos) {
      Result.append(Text, Index, ClassEnd + 2 - Index);
      Index = ClassEnd + 1;
      continue;
    }
    Result.append(Text[Index] == '\\' ? 2 : 1, Text[Index]);
    if (Index > FirstMember && Text[Index] == ']')
      break;
  }
  return Index;
}

static std::string translateToRe2(const std::string &Text, bool IsCMakeSyntax) {
  std::string Result;
  for (size_t I = 0; I < Text.size(); ++I) {
    if (Text[I] == '[') {
      I = translateBrackets(Text, I, Result);
    } else if (Text[I] == '\\' && I + 1 < Text.size()) {
      char Escaped = Text[++I];
      if (!IsCMakeSyntax && (Escaped == '<' || Escaped == '>'))
        Result += "\\b";
      else if (!IsCMakeSyntax &&
               std::string_view("bBdsSwW123456789").contains(Escaped))
        Result += {'\\', Escaped};
      else
        Result += RE2::QuoteMeta(std::string{Escaped});
    } else if (Text[I] == '{') {
      Result += IsCMakeSyntax ? "\\{" : Text[I + 1] == ',' ? "{0" : "{";
    } else {
      Result += Text[I];
    }
  }
  return Result;
}

Pattern::Pattern(const std::string &Text, bool IsCMakeSyntax) : Source(Text) {
  constexpr size_t MaxBytes = 10000;
  if (Text.size() > MaxBytes)
    throwError("the regular expression '{:.40}' has {} bytes; the limit is {}",
               Text, Text.size(), MaxBytes);
  RE2::Options Options(RE2::Latin1);
  Options.set_posix_syntax(true);
  Options.set_perl_classes(true);
  Options.set_word_boundary(true);
  Options.set_one_line(true);
  Options.set_dot_nl(true);
  Options.set_log_errors(false);
  CompiledRegex =
      std::make_shared<const RE2>(translateToRe2(Text, IsCMakeSyntax), Options);
  if (!CompiledRegex->ok())
    throwError("invalid regular expression '{:.200}': {:.200}", Text,
               CompiledRegex->error());
}

bool Pattern::hasMatch(const std::string &Text) const {
  return RE2::PartialMatch(Text.c_str(), *CompiledRegex);
}

} // namespace fire
