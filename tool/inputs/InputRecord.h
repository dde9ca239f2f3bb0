// The inputs of a build or a test, with the state that each had. Its result is
// valid for as long as none of them changes.
#pragma once

#include "inputs/AccessTrace.h"
#include "support/Files.h"

#include <map>

namespace fire {

/// The aspect of a path that was observed. Each includes its type and mode.
enum class InputKind : uint8_t { Existence, Contents, Entries, GlobbedEntries };

enum class InputOrigin : uint8_t {
  External,
  Project, ///< In the snapshot of the project.
  Product, ///< In the workspace, so it is derived from the build's inputs.
};

struct FileInput {
  std::string Path;
  InputKind Kind = InputKind::Existence;
  InputOrigin Origin = InputOrigin::External;
  uint64_t StateHash = 0; ///< 0 if the path does not exist.
  /// While the result of stat has this hash, StateHash is not recomputed.
  uint64_t StatHash = 0;
};

struct InputRecord {
  std::vector<FileInput> Files;
  std::vector<std::string> Wildcards; ///< For InputKind::GlobbedEntries.
  std::string Command;                ///< It may refer to variables.
  /// Why the record cannot show that nothing changed; empty if it can.
  std::string IncompleteReason = "its inputs are not recorded";
};

/// The directories that a traced process could access, all canonical.
struct WorkspaceLayout {
  fs::path ResultsDirectory, SnapshotDirectory, WorkspaceDirectory,
      MirrorDirectory;
};

/// Files in a snapshot's metadata directory that change when the repository's
/// references, or its index or modified files, change.
inline constexpr const char *GitReferencesName = "git-references",
                            *GitIndexName = "git-index";

} // namespace fire
