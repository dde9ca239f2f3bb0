// Runs fire-rewrite on a workspace's mirror, and tracks the sites that were
// dropped because they do not compile.
#pragma once

#include "build/BuildWorkspace.h"
#include "build/SourceSelection.h"

#include <map>
#include <set>

namespace fire {

/// Runs fire-rewrite with the additional \p Args, and rethrows its error.
/// \p DatabaseDirectory contains compile_commands.json.
SiteList runRewriter(const fs::path &Root, const fs::path &OutputDirectory,
                     const fs::path &DatabaseDirectory,
                     std::vector<std::string> Args);

/// Returns the fire-rewrite options that exclude the \p CompiledFiles that are
/// not in \p SelectedFiles.
std::vector<std::string>
makeExcludeOptions(const std::set<std::string> &CompiledFiles,
                   const std::set<std::string> &SelectedFiles);

/// The files of a build, and those that are to be instrumented. Paths are
/// relative to the root, except for Unit::Sources.
struct RewriteScope {
  struct Unit {
    std::vector<fs::path> Sources;
    std::vector<std::string> Files; ///< The project files that it may read.
  };

  SelectionRequest Request;
  std::vector<Unit> Units;
  std::set<std::string> CompiledFiles;
  SourceSelection Selection;
};

struct DroppedSite {
  std::string File;
  /// False if it was one of several candidates that were not tested singly.
  bool IsConfirmed = false;
};

class RewriterDriver {
public:
  explicit RewriterDriver(BuildWorkspace &Workspace);

  /// Selects the files to instrument, and the \p Units needed to parse them.
  void setUnits(const std::vector<CompilerCommand> &Units,
                std::vector<LinkTarget> Targets);

  /// Rewrites the mirror, omitting the dropped sites and \p ExcludedSites.
  /// Writes the site list to the state directory.
  SiteList
  rewriteSources(const std::vector<const Site *> &ExcludedSites = {}) const;

  /// Omits \p FailingSite from each rewrite until an input of a unit that reads
  /// its file changes.
  void dropSite(const Site &FailingSite, bool IsConfirmed);

  const RewriteScope &getScope() const { return Scope; }
  /// By id.
  const std::map<std::string, DroppedSite> &getDroppedSites() const {
    return DroppedSites;
  }

private:
  void saveDroppedSites() const;

  BuildWorkspace &Workspace;
  std::map<std::string, uint64_t> OriginalHashes;
  RewriteScope Scope;
  std::vector<std::string> FileOptions;
  std::map<std::string, DroppedSite> DroppedSites;
};

} // namespace fire
