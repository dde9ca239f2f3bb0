#include "mirror/OriginalView.h"

#include "mirror/MirrorRecords.h"
#include "mirror/SourceMirror.h"

namespace fire {

/// Holds the replacements by relative path.
static fs::path getHiddenDirectory(const fs::path &MirrorDirectory) {
  return MirrorDirectory / MirrorMetadataDirectory / "rewritten";
}

/// Maps a file name to a relative path, as a symlink.
static fs::path getNameDirectory(const fs::path &MirrorDirectory) {
  return MirrorDirectory / MirrorMetadataDirectory / "rewritten-names";
}

void hideReplacements(const fs::path &Root, const fs::path &MirrorDirectory) {
  fs::create_directories(getNameDirectory(MirrorDirectory));
  for (const auto &[Name, Record] : readMirrorRecords(MirrorDirectory)) {
    fs::path Path = MirrorDirectory / Name,
             HiddenPath = getHiddenDirectory(MirrorDirectory) / Name;
    if (!Record.ReplacementHash || !isUnmodified(Path, Record))
      continue;
    fs::create_directories(HiddenPath.parent_path());
    fs::rename(Path, HiddenPath);
    fs::copy_file(Root / Name, Path);
    setFileAttributes(Path, mode_t(fs::status(HiddenPath).permissions()),
                      Record.ModificationTime);
    std::error_code IgnoredError;
    fs::create_symlink(Name,
                       getNameDirectory(MirrorDirectory) / Path.filename(),
                       IgnoredError);
  }
}

void restoreReplacements(const fs::path &MirrorDirectory) {
  fs::path HiddenDirectory = getHiddenDirectory(MirrorDirectory);
  if (!fs::exists(HiddenDirectory))
    return;
  for (const auto &[Name, Record] : readMirrorRecords(MirrorDirectory))
    if (Record.ReplacementHash && fs::exists(HiddenDirectory / Name))
      fs::rename(HiddenDirectory / Name, MirrorDirectory / Name);
  fs::remove_all(getNameDirectory(MirrorDirectory));
  fs::remove_all(HiddenDirectory);
}

} // namespace fire
