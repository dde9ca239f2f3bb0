#include "mirror/Permissions.h"

#include "mirror/MirrorRecords.h"
#include "support/SourceNames.h"

#include <set>

namespace fire {

fs::perms getSourceReaders(const fs::path &Root,
                           const fs::path &SnapshotDirectory) {
  fs::perms Readers = fs::perms::all;
  auto RequirePermissions = [&](const fs::path &Path, fs::perms GroupBit,
                                fs::perms OthersBit) {
    std::error_code IgnoredError;
    fs::perms Actual = fs::status(Path, IgnoredError).permissions();
    if ((Actual & OthersBit) == fs::perms::none)
      Readers &= (Actual & GroupBit) == fs::perms::none
                     ? fs::perms::owner_all
                     : ~fs::perms::others_all;
  };
  std::set<fs::path> Directories;
  for (const auto &[Name, Record] : readMirrorRecords(SnapshotDirectory)) {
    if (!isSourceOrHeader(Name))
      continue;
    RequirePermissions(SnapshotDirectory / Name, fs::perms::group_read,
                       fs::perms::others_read);
    for (fs::path Directory = (Root / Name).parent_path();
         Directories.insert(Directory).second;
         Directory = Directory.parent_path())
      RequirePermissions(Directory, fs::perms::group_exec,
                         fs::perms::others_exec);
  }
  return Readers;
}

} // namespace fire
