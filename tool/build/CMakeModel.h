// A configured CMake project, as CMake's File API describes it.
#pragma once

#include "build/LinkTargets.h"

#include <map>
#include <vector>

namespace fire {

struct CMakeExecutable {
  std::string Target;
  fs::path Program; ///< Absolute.
};

class CMakeModel {
public:
  /// Makes each later configure step in \p BinaryDirectory write a reply.
  static void writeQuery(const fs::path &BinaryDirectory);

  /// Reads the latest reply.
  explicit CMakeModel(const fs::path &BinaryDirectory);

  /// Empty if the cache has no entry \p Name.
  std::string getCacheValue(const std::string &Name) const;
  /// The executables of \p Configuration, which is empty unless IsMultiConfig.
  std::vector<CMakeExecutable>
  getExecutables(const std::string &Configuration) const;

  /// The libraries and programs of \p Configuration, with their sources
  /// relative to \p Root.
  std::vector<LinkTarget> getTargets(const std::string &Configuration,
                                     const fs::path &Root) const;

  std::string Generator;
  bool IsMultiConfig = false;
  std::vector<std::string> Configurations;
  /// The cache entries of type BOOL, with their values.
  std::map<std::string, std::string> BooleanOptions;

private:
  fs::path BinaryDirectory, SourceDirectory;
  std::map<std::string, std::string> Cache;
  /// The reply file of each target, by configuration.
  std::map<std::string, std::vector<std::string>> TargetFiles;
};

} // namespace fire
