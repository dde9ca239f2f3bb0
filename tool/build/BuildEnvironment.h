// The environment variables that make compilers run through fire-cc.
#pragma once

#include <string>
#include <vector>

namespace fire {

/// Returns "NAME=value" entries that preload the hook into each process.
std::vector<std::string> getHookEnvironment();

} // namespace fire
