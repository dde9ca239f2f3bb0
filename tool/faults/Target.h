// Matches the target patterns of a fault file against sites.
#pragma once

#include "faults/Rules.h"

namespace fire {

/// Whether \p Glob matches \p QualifiedName. Outer scopes may be omitted,
/// unless \p Glob starts with "::".
bool matchesName(const std::string &Glob, const std::string &QualifiedName);

/// Whether \p Glob matches \p File or one of its parent directories.
bool matchesFile(const std::string &Glob, const std::string &File);

/// Whether \p Glob matches the name of \p Call, or equals its group.
bool matchesCall(const std::string &Glob, const CallInfo &Call);

/// Returns the sites that \p FaultRule selects. Throws if a target matches
/// none.
std::vector<const Site *> matchSites(const Rule &FaultRule,
                                     const RuleSet &FaultConfig,
                                     const SiteList &AllSites);

/// Returns the name of \p FaultSite in fault file syntax.
std::string getTargetName(const Site &FaultSite);

} // namespace fire
