// The interface to a project's build system, and a factory function for each
// implementation.
#pragma once

#include "build/BuildWorkspace.h"
#include "build/LinkTargets.h"

#include <memory>

namespace fire {

class BuildSystem {
public:
  explicit BuildSystem(BuildWorkspace &Workspace);
  virtual ~BuildSystem() = default;

  /// Returns the commands that compile the project, after generating the files
  /// that they read. By default they are intercepted. Throws on failure.
  virtual std::vector<CompilerCommand> findUnits();
  /// Returns the libraries and programs. Call it after findUnits().
  virtual std::vector<LinkTarget> findTargets();

  /// Builds the programs, incrementally if that gives the result of a clean
  /// build. Returns false on failure.
  bool buildProject();

  /// The configuration that a multi-config generator built; otherwise empty.
  virtual std::string getConfiguration() { return ""; }

  /// Whether the last build may have changed the units or their inputs.
  bool UnitsMayBeStale = false;
  /// The compiler and linker commands that failed in the last build.
  std::vector<CompilerCommand> FailedCommands;
  /// Empty unless the build uses CMake.
  fs::path BinaryDirectory;

protected:
  /// Runs the build steps without invalidating any output.
  virtual bool runSteps() = 0;
  /// Updates FailedCommands and InterceptedUnits from the commands that ran.
  /// Returns false if a unit that compiled before has failed.
  bool recordCommands();

  BuildWorkspace &Workspace;
  std::vector<CompilerCommand> InterceptedUnits;
  /// Whether findUnits() has seen the current generated files.
  bool AreUnitsFresh = false;
};

std::unique_ptr<BuildSystem> makeCMakeBuild(BuildWorkspace &Workspace);
std::unique_ptr<BuildSystem> makeCommandBuild(BuildWorkspace &Workspace,
                                              const std::string &Command);
std::unique_ptr<BuildSystem> makeDatabaseBuild(BuildWorkspace &Workspace,
                                               const fs::path &Database);

} // namespace fire
