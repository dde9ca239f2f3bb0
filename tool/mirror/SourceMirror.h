// Maintains a mirror of a source tree. Only changed files are written, so that
// builds in the mirror stay incremental.
#pragma once

#include "support/Files.h"

#include <map>
#include <set>
#include <vector>

namespace fire {

/// The subdirectory that marks a mirror as owned by FIRE and contains its
/// records.
inline constexpr const char *MirrorMetadataDirectory = ".fire-tree";

/// Contents that replace the originals, by path relative to the root.
using FileReplacements = std::map<std::string, std::string>;

/// Creates \p Directory and marks it as owned by FIRE, which excludes it from
/// mirrors. Throws if it is non-empty and not owned by FIRE.
void claimDirectory(const fs::path &Directory);

/// Whether \p Path is \p Directory or is below it. The comparison is lexical.
bool isWithinDirectory(const fs::path &Path, const fs::path &Directory);

/// Mirrors \p Root into \p MirrorDirectory, applying \p Replacements. Keeps
/// files that a build added to the mirror, and skips FIRE's output below
/// \p Root. Throws if \p MirrorDirectory is non-empty and not owned by FIRE.
void mirrorTree(const fs::path &Root, const fs::path &MirrorDirectory,
                const FileReplacements &Replacements);

/// Like mirrorTree, but makes an exact copy. A mirror of that copy is the same
/// as a mirror of \p Root. Returns the files that it copied.
std::vector<std::string> snapshotTree(const fs::path &Root,
                                      const fs::path &SnapshotDirectory);

/// Returns the root that the snapshot \p Directory copies, or \p Directory if
/// it is not a snapshot.
fs::path getOriginDirectory(const fs::path &Directory);

/// Like mirrorTree, but keeps each earlier replacement whose original has not
/// changed.
void refreshMirror(const fs::path &Root, const fs::path &MirrorDirectory);

/// The relative paths whose contents are currently replaced in
/// \p MirrorDirectory.
std::vector<std::string> getReplacedFiles(const fs::path &MirrorDirectory);

/// The hash of the contents and mode of each original file of \p
/// MirrorDirectory, by relative path.
std::map<std::string, uint64_t>
getOriginalHashes(const fs::path &MirrorDirectory);

/// Changes whenever a file is written to or removed from \p MirrorDirectory.
uint64_t computeMirrorVersion(const fs::path &MirrorDirectory);

} // namespace fire
