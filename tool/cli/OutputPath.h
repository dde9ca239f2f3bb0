// Validates an output path before a command starts its work.
#pragma once

#include <string>
#include <vector>

namespace fire {

/// Throws if \p Output cannot be written, or is one of \p Inputs.
void validateOutputPath(const std::string &Output,
                        const std::vector<std::string> &Inputs);

} // namespace fire
