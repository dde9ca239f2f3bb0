// Records the mutants that programs execute during the build, as a code
// generator does. A switch in the finished programs cannot affect those runs.
#pragma once

#include "faults/Site.h"

namespace fire {

/// The control file for the programs that a build runs.
fs::path getBuildCoveragePath(const fs::path &StateDirectory);

/// Creates the control file, after saving the coverage in any previous one.
void startBuildCoverage(const fs::path &StateDirectory);
/// Adds the coverage in the control file to that of earlier builds in the same
/// workspace, and removes the file.
void finishBuildCoverage(const fs::path &StateDirectory);

/// Sets RunsBeforeTests on the \p Sites that would have changed a value.
void markBuildTimeSites(const fs::path &StateDirectory, SiteList &Sites);

} // namespace fire
