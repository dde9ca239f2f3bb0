// Searches the files that a process read for names that it may have used.
#pragma once

#include "inputs/InputRecord.h"

#include <set>

namespace fire {

/// Caches the result for each file.
class NameSearch {
public:
  explicit NameSearch(std::set<std::string> Names) : Names(std::move(Names)) {}

  /// Returns the names that occur in the command or the files of \p Record.
  std::set<std::string> findNames(const InputRecord &Record,
                                  bool SearchesExternalFiles);

private:
  std::set<std::string> searchText(std::string_view Text,
                                   bool AllowsPrefix) const;

  std::set<std::string> Names;
  std::map<std::string, std::set<std::string>> NamesByFile;
};

} // namespace fire
