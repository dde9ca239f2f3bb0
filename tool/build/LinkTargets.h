// The libraries and programs of a build, with their own sources.
#pragma once

#include "inputs/AccessTrace.h"
#include "support/Files.h"

#include <set>

namespace fire {

struct LinkTarget {
  bool IsLibrary = false;
  /// Relative to the project's root. Excludes the sources of the libraries
  /// that the target links.
  std::set<std::string> Sources;
};

/// Returns the targets that the jobs of \p Trace linked or archived.
std::vector<LinkTarget> findTracedTargets(const AccessTrace &Trace,
                                          const fs::path &MirrorDirectory);

} // namespace fire
