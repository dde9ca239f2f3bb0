#include "compiler/ModuleName.h"

#include "support/Text.h"

namespace fire {

std::string findProvidedModule(std::string_view Text) {
  constexpr std::string_view Keyword = "module";
  for (size_t Offset = 0; (Offset = Text.find(Keyword, Offset)) != Text.npos;) {
    size_t LineStart = Text.rfind('\n', Offset) + 1;
    std::string_view Prefix =
        trimWhitespace(Text.substr(LineStart, Offset - LineStart));
    std::string_view Suffix = Text.substr(Offset + Keyword.size());
    Offset = Text.find('\n', Offset);
    if (constexpr std::string_view ByteOrderMark = "\xef\xbb\xbf";
        Prefix.starts_with(ByteOrderMark))
      Prefix.remove_prefix(ByteOrderMark.size());
    if ((!Prefix.empty() && Prefix != "export") ||
        Suffix.find_first_of(" \t") != 0)
      continue;
    std::string Name(Suffix.substr(0, Suffix.find_first_of(";[\n")));
    std::erase_if(Name, [](unsigned char C) { return std::isspace(C); });
    // An implementation unit provides nothing, and neither does `module
    // :private`.
    if (!Name.starts_with(':') && (!Prefix.empty() || Name.contains(':')))
      return Name;
  }
  return "";
}

} // namespace fire
