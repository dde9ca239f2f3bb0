// The copy of the project from which a campaign makes all of its builds, so
// that an edit during the campaign affects none of them.
#pragma once

#include "build/Build.h"

namespace fire {

/// Brings Request.SnapshotDirectory up to date. Call it before the first build.
/// Throws if FIRE cannot build the project at Request.Root.
void updateSnapshot(const BuildRequest &Request);

} // namespace fire
