#include "inputs/NameSearch.h"

#include "support/MappedFile.h"

#include <cstring>

#include <unistd.h>

namespace fire {

static bool isWordCharacter(unsigned char Character) {
  return std::isalnum(Character) || Character == '_';
}

std::set<std::string> NameSearch::searchText(std::string_view Text,
                                             bool AllowsPrefix) const {
  std::set<std::string> Matches;
  for (const std::string &Name : Names)
    for (const char *Cursor = Text.begin();
         Cursor != Text.end() &&
         (Cursor = static_cast<const char *>(
              memmem(Cursor, Text.end() - Cursor, Name.data(), Name.size())));
         ++Cursor) {
      const char *End = Cursor + Name.size();
      if ((End == Text.end() || !isWordCharacter(*End)) &&
          (AllowsPrefix || Cursor == Text.begin() ||
           !isWordCharacter(Cursor[-1]))) {
        Matches.insert(Name);
        break;
      }
    }
  return Matches;
}

std::set<std::string> NameSearch::findNames(const InputRecord &Record,
                                            bool SearchesExternalFiles) {
  // Beyond this count, a search costs more than it is likely to save.
  constexpr size_t MaxNameCount = 500;
  if (Names.empty() || Names.size() > MaxNameCount)
    return Names;
  std::set<std::string> Matches = searchText(Record.Command, false);
  for (const FileInput &Input : Record.Files) {
    if (Input.Kind != InputKind::Contents || !Input.StatHash ||
        (Input.Origin == InputOrigin::External && !SearchesExternalFiles))
      continue;
    auto [It, IsNew] = NamesByFile.try_emplace(Input.Path);
    if (std::error_code IgnoredError;
        IsNew && fs::is_regular_file(Input.Path, IgnoredError) &&
        access(Input.Path.c_str(), R_OK) == 0) {
      MappedFile File(Input.Path);
      // A linker stores a string as the suffix of a longer one.
      It->second = searchText(File.getBytes(),
                              Input.Origin == InputOrigin::Product &&
                                  File.getBytes().starts_with("\177ELF"));
    }
    Matches.insert_range(It->second);
  }
  return Matches;
}

} // namespace fire
