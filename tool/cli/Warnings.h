// Prints the warnings of a command to standard error.
#pragma once

#include <string>
#include <vector>

namespace fire {

void printWarnings(const std::vector<std::string> &Warnings);

} // namespace fire
