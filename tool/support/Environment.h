// Reads this process's environment, and derives that of a child.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace fire {

using EnvironmentMap = std::map<std::string, std::string>;

EnvironmentMap getEnvironment();
/// Returns an empty string if \p Name is unset.
std::string getEnvironmentVariable(const char *Name);

/// In \p Changes, "NAME=VALUE" sets a variable and "NAME" unsets it.
void applyEnvironmentChanges(EnvironmentMap &Variables,
                             const std::vector<std::string> &Changes);

/// Returns "NAME=VALUE" for each variable, sorted by name.
std::vector<std::string> formatEnvironment(const EnvironmentMap &Variables);

/// Returns a null-terminated argv or envp, which points into \p Strings.
std::vector<char *> makePointerArray(const std::vector<std::string> &Strings);

} // namespace fire
