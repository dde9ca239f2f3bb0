// Queries Git for a project's changes without writing to its repository.
#pragma once

#include "support/Files.h"

#include <set>
#include <vector>

namespace fire {

/// Runs `git` with \p Arguments in \p Root and returns its output. On failure,
/// throws an Error that contains its stderr.
std::string runGit(const fs::path &Root, std::vector<std::string> Arguments);

/// The changes from BaseCommit to the working tree. Paths are relative to Root.
struct GitChanges {
  /// \p DiffFilter is the value of git's --diff-filter.
  std::set<std::string>
  listChangedFiles(const std::string &DiffFilter = "ADMTU") const;
  /// Excludes ignored files.
  std::set<std::string> listUntrackedFiles() const;

  fs::path Root;
  std::string BaseCommit;
};

/// Returns the changes in \p Root since the merge base of HEAD and
/// \p Reference.
GitChanges findChanges(const fs::path &Root, const std::string &Reference);

} // namespace fire
