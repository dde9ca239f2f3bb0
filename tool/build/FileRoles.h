// Tells production code from tests and third-party code: by the targets that
// link a file, by its contents, and last by its name.
#pragma once

#include "build/LinkTargets.h"

#include <map>

namespace fire {

enum class FileRole { Product, Test, ThirdParty };

/// Classifies \p Files, which are relative to \p Root.
std::map<std::string, FileRole>
classifyFiles(const fs::path &Root, const std::set<std::string> &Files,
              const std::vector<LinkTarget> &Targets);

} // namespace fire
