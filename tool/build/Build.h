// Builds the user's project: mirrors its snapshot, finds its compiler
// commands, rewrites it and compiles it. All output is written below
// ResultsDirectory.
#pragma once

#include "faults/Fault.h"
#include "inputs/InputRecord.h"

namespace fire {

struct BuildRequest {
  /// All canonical. See build/Snapshot.h for the last.
  fs::path Root, ResultsDirectory, SnapshotDirectory;
  std::string Command; ///< Empty for a CMake project.
  std::vector<std::string> CMakeArgs;
  FaultRequest Faults;
  std::vector<std::string> FileGlobs; ///< Empty selects all production code.
  std::vector<std::string> ExcludeGlobs;
  unsigned JobCount = 1;
  /// The test command, if specified. Programs that it builds, as `make check`
  /// does, are built in advance.
  std::string TestCommand;
  /// The tests run under CTest, so project options that enable tests are turned
  /// on.
  bool UsesCTest = false;
  /// Extra flags for the project's sources in an uninstrumented build. A flag
  /// with the prefix "gcc:" or "clang:" applies only to that compiler.
  std::string Flags;
};

/// A build step has failed.
struct BuildError : Error {
  BuildError(const std::string &Message, bool IsResourceFailure)
      : Error(Message, ExitCode::BadTarget),
        IsResourceFailure(IsResourceFailure) {}
  bool IsResourceFailure; ///< It ran out of disk space or memory.
};

struct BuildResult {
  /// The user's commands run in Layout.MirrorDirectory.
  WorkspaceLayout Layout;
  fs::path CTestDirectory; ///< CMake's binary directory, or empty.
  SiteList Sites;
  std::vector<UnanalyzedFile> UnanalyzedFiles;
  /// Two builds are of the same program, apart from its instrumentation, if
  /// they have equal settings and no input changed between them.
  std::string Settings;
  InputRecord Inputs;
  /// "NAME=value" entries for tests and workloads, so that a compiler that they
  /// run finds the runtime.
  std::vector<std::string> Environment;
  /// For `ctest -C`; empty unless the generator is multi-config.
  std::string Configuration;
};

/// Returns the sites, running only the build steps needed to find them.
SiteList findSites(const BuildRequest &Request);

/// Incrementally builds the instrumented program. Throws with
/// ExitCode::BadTarget and the tail of the log if the build fails.
BuildResult buildInstrumented(const BuildRequest &Request);

/// Builds the original (if \p Mutant is null) or one variant. Calls with the
/// same \p Slot reuse one workspace.
BuildResult buildUninstrumented(const BuildRequest &Request, const Site *Mutant,
                                const std::string &Slot);

} // namespace fire
