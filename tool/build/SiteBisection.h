// Finds and drops the sites that make rewritten code fail to build.
#pragma once

#include "build/BuildSystem.h"
#include "build/RewriterDriver.h"

namespace fire {

using SiteSet = std::vector<const Site *>;

/// Returns a small subset of \p Candidates for which \p BuildsWithout is true.
/// Requires that it is true for \p Candidates and false for the empty set.
/// After \p RemainingBuilds calls, returns the smallest subset found so far.
SiteSet bisectSites(const SiteSet &Candidates, unsigned RemainingBuilds,
                    const std::function<bool(const SiteSet &)> &BuildsWithout);

/// Call after a failed build. Drops and logs the \p Sites that caused the
/// failure. Returns false if the failure did not repeat. Throws if the build
/// also fails without them.
bool dropFailingSites(BuildWorkspace &Workspace, BuildSystem &System,
                      RewriterDriver &Rewriter, const SiteList &Sites);

} // namespace fire
