// Selects the files to instrument: production code, excluding tests and
// third-party code unless the user specifies them.
#pragma once

#include "build/LinkTargets.h"
#include "faults/Site.h"

namespace fire {

struct SelectionRequest {
  fs::path SourceDirectory; ///< The project's root, or its snapshot.
  /// A glob may also be a directory or an absolute path.
  std::vector<std::string> Globs, ExcludeGlobs;
  std::vector<LinkTarget> Targets;
};

struct SourceSelection {
  std::set<std::string> Files;
  std::vector<FilterCount> Filters;
};

/// Selects among \p CompiledFiles. Throws if a glob matches no file.
SourceSelection selectFiles(const SelectionRequest &Request,
                            const std::set<std::string> &CompiledFiles);

/// Summarises the \p CompiledFiles that are not in \p SelectedFiles. A
/// directory with no selected file is listed by its name.
std::string describeExcludedFiles(const std::set<std::string> &CompiledFiles,
                                  const std::set<std::string> &SelectedFiles);

} // namespace fire
