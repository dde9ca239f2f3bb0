// Generates the instrumented text of each file that has a selected site.
#pragma once

#include "mirror/SourceMirror.h"
#include "rewrite/merge/Select.h"

namespace fire {

/// \p IdListPath is the file from which the built programs read the tree's ids.
FileReplacements renderFiles(const ProgramAnalysis &Program,
                             const SiteSelection &Selection,
                             const fs::path &IdListPath);

} // namespace fire
