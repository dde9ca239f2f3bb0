#include "support/Environment.h"

#include <cstdlib>

#include <unistd.h>

namespace fire {

EnvironmentMap getEnvironment() {
  std::vector<std::string> Entries;
  for (char **Entry = environ; *Entry; ++Entry)
    Entries.emplace_back(*Entry);
  EnvironmentMap Variables;
  applyEnvironmentChanges(Variables, Entries);
  return Variables;
}

std::string getEnvironmentVariable(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

void applyEnvironmentChanges(EnvironmentMap &Variables,
                             const std::vector<std::string> &Changes) {
  for (const std::string &Change : Changes) {
    size_t EqualsIndex = Change.find('=');
    if (EqualsIndex == Change.npos)
      Variables.erase(Change);
    else
      Variables[Change.substr(0, EqualsIndex)] = Change.substr(EqualsIndex + 1);
  }
}

std::vector<std::string> formatEnvironment(const EnvironmentMap &Variables) {
  std::vector<std::string> Entries;
  Entries.reserve(Variables.size());
  for (const auto &[Name, Value] : Variables)
    Entries.push_back(Name + '=' + Value);
  return Entries;
}

std::vector<char *> makePointerArray(const std::vector<std::string> &Strings) {
  std::vector<char *> Pointers(Strings.size() + 1);
  for (size_t Index = 0; Index < Strings.size(); ++Index)
    Pointers[Index] = const_cast<char *>(Strings[Index].c_str());
  return Pointers;
}

} // namespace fire
