#include "inputs/Wildcards.h"

#include "support/SourceNames.h"
#include "support/Text.h"

#include <algorithm>

#include <fnmatch.h>

namespace fire {

/// Returns the text up to the bracket that closes the call, with each variable
/// or function replaced by `*`. A function's arguments become separate words.
static std::string flattenArguments(std::string_view Text) {
  std::string Arguments, NestedWords;
  int Depth = 0;
  for (size_t Offset = 0; Offset < Text.size(); ++Offset) {
    char Character = Text[Offset];
    if (Character == '(' || Character == '{')
      ++Depth;
    else if ((Character == ')' || Character == '}') && --Depth < 0)
      break;
    if (Character == '$' || Character == '%')
      Character = '*';
    else if (std::string_view("(){},;\"\\\n\r\t").contains(Character))
      Character = Depth || Character == ')' || Character == '}' ? '\0' : ' ';
    // The one-letter variables of Make have no brackets.
    if (Text[Offset] == '$' && Text.find_first_of("({", Offset) != Offset + 1)
      ++Offset;
    if (Depth)
      NestedWords += Character ? Character : ' ';
    else if (Character)
      Arguments += Character;
  }
  for (const std::string &Word : splitList(NestedWords, ' '))
    if (Word.contains('.'))
      Arguments += ' ' + Word;
  return Arguments;
}

void appendWildcards(std::string_view Script, std::vector<std::string> &Globs) {
  std::string LowerScript = toLowerCase(Script);
  for (std::string_view Keyword : {"wildcard", "glob"})
    for (size_t Offset = 0;
         (Offset = LowerScript.find(Keyword, Offset + 1)) != Script.npos;) {
      std::string_view Before =
          trimWhitespace(std::string_view(LowerScript).substr(0, Offset));
      if (!Before.ends_with('(') && !Before.ends_with('{'))
        continue;
      std::vector<std::string> Words =
          splitList(flattenArguments(Script.substr(Offset)), ' ');
      std::string Command = toLowerCase(Words.front());
      if (Command == "glob_recurse")
        Globs.emplace_back("*/");
      else if (Command != Keyword)
        continue;
      for (size_t Index = Keyword == "glob" ? 2 : 1; Index < Words.size();
           ++Index) {
        if (Keyword == "glob" && Words[Index - 1] == "RELATIVE")
          continue;
        std::vector<std::string> Components = splitList(Words[Index], '/');
        for (const std::string &Component : Components)
          Globs.push_back(&Component == &Components.back() ? Component
                                                           : Component + '/');
      }
    }
}

bool matchesWildcards(const std::vector<std::string> &Globs,
                      const std::string &Name, bool IsDirectory) {
  return isSourceOrHeader(Name) || Name.ends_with(".cmake") ||
         std::ranges::any_of(Globs, [&](const std::string &Glob) {
           bool MatchesDirectories = Glob.ends_with('/');
           return (IsDirectory || !MatchesDirectories) &&
                  fnmatch(Glob.c_str(),
                          (MatchesDirectories ? Name + '/' : Name).c_str(),
                          0) == 0;
         });
}

} // namespace fire
