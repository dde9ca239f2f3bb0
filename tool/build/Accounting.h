// Compares the code that a build compiled and linked with the code that the
// rewriter analysed.
#pragma once

#include "build/RewriterDriver.h"

namespace fire {

/// Returns the selected files that lack sites because FIRE failed to analyse
/// them. \p Sites is the result of the last rewrite.
std::vector<UnanalyzedFile> findUnanalyzedFiles(const BuildWorkspace &Workspace,
                                                const RewriterDriver &Rewriter,
                                                const SiteList &Sites);

} // namespace fire
