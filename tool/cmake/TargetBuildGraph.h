// The build graph of one CMake program: its units, archives and shared
// libraries. Its commands can rebuild the program from a modified mirror of the
// sources.
#pragma once

#include "compiler/CompilerCommand.h"

#include <map>
#include <set>

namespace fire {

/// Returns the file that records the link command of \p ArtifactPath.
fs::path getLinkRecordPath(const fs::path &BinaryDirectory,
                           const fs::path &ArtifactPath);

struct TargetBuildGraph {
  /// Reads CMake's records. All three paths are canonical.
  TargetBuildGraph(fs::path Root, fs::path BinaryDirectory, fs::path Program);

  bool isGenerated(const fs::path &Path) const;

  /// An object, an archive, a shared library or the program.
  struct Artifact {
    CompilerCommand Command;      ///< Empty for an archive.
    std::vector<fs::path> Inputs; ///< The inputs that are also artifacts.
    /// For an object, the sources that it may read, relative to the root.
    std::set<std::string> Files;
    bool IsObject = false;
  };

  fs::path Root, BinaryDirectory, Program;
  std::map<fs::path, Artifact> Artifacts;
  /// The sources below Root that the build generated, relative to Root.
  std::set<std::string> GeneratedFiles;

private:
  bool addArtifact(const fs::path &File,
                   const std::map<fs::path, CompilerCommand> &Units);
};

/// The parameters of one rebuild of a graph's program.
struct RebuildRequest {
  fs::path MirrorDirectory;           ///< The modified sources.
  std::set<std::string> ChangedFiles; ///< Relative to MirrorDirectory.
  fs::path ObjectDirectory;           ///< For objects and libraries.
  fs::path Program;
  std::vector<std::string> CompileFlags, LinkFlags;
};

/// Rebuilds the stale artifacts. Returns the output of the step that failed, or
/// an empty string on success.
std::string rebuildProgram(const TargetBuildGraph &Graph,
                           const RebuildRequest &Request);

} // namespace fire
