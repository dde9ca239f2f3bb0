// Runs CMake's configure step on a workspace's mirror of the project.
#pragma once

#include "build/BuildWorkspace.h"
#include "build/CMakeModel.h"

#include <set>

namespace fire {

/// Chooses the generator unless the user, a preset or CMAKE_GENERATOR does, and
/// turns on the options that enable tests if CTest would have none.
void configureCMake(BuildWorkspace &Workspace, const fs::path &BinaryDirectory);

/// The configuration to build and test; empty for a single-config generator.
std::string selectConfiguration(const BuildWorkspace &Workspace,
                                const CMakeModel &Model);

struct ListedTests {
  std::set<std::string> Names;
  /// The arguments of the test commands. A test whose program is missing has
  /// none.
  std::set<std::string> Arguments;
};

/// Returns the tests that CTest currently lists.
ListedTests listTests(BuildWorkspace &Workspace,
                      const fs::path &BinaryDirectory,
                      const std::string &Configuration);

/// Makes later configure steps default to Make. Returns false if that was
/// already the default.
bool preferMakefiles(const BuildWorkspace &Workspace);

} // namespace fire
