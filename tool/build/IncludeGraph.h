// Computes the files that a unit may read from the text of #include lines. The
// result is an over-approximation: it ignores conditions and search paths.
#pragma once

#include "compiler/CompilerCommand.h"

#include <map>
#include <set>
#include <unordered_map>

namespace fire {

/// Lists the regular files and symlinks to files below \p Directory, excluding
/// FIRE's metadata.
std::vector<fs::path> listFilesRecursively(const fs::path &Directory);

/// Returns the operands of the #include lines in \p Text, with their angle
/// brackets or quotes. A macro operand has neither.
std::vector<std::string> parseIncludeNames(std::string_view Text);

class IncludeGraph {
public:
  /// Indexes the files below \p Directory, which must be canonical.
  explicit IncludeGraph(const fs::path &Directory) { addDirectory(Directory); }
  void addDirectory(const fs::path &Directory);

  /// Returns the sources of \p Unit and every file that they may include.
  std::set<std::string> getTransitiveFiles(const CompilerCommand &Unit);

private:
  const std::vector<std::string> &getDirectIncludes(const std::string &File);

  std::unordered_map<std::string, std::vector<std::string>> FilesByName, Edges;
};

} // namespace fire
