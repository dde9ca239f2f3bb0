#include "mirror/SourceMirror.h"

#include "mirror/MirrorRecords.h"
#include "mirror/TreeScan.h"
#include "support/Error.h"
#include "support/Hash.h"
#include "support/MappedFile.h"

#include <algorithm>
#include <chrono>
#include <ranges>

namespace fire {
namespace {

/// In a snapshot's metadata directory, the path of the tree that it copies.
constexpr const char *OriginName = "origin";

uint64_t computeStatHash(const TreeEntry &Entry) {
  const struct stat &Status = Entry.Status;
  if (!S_ISREG(Status.st_mode))
    return computeStableHash(Entry.LinkTarget) ^ Status.st_mode;
  return computeStableHash(
      fmt::format("{} {} {} {} {}", Status.st_ino, Status.st_size,
                  getModificationTime(Status), Status.st_ctim.tv_sec,
                  Status.st_ctim.tv_nsec));
}

uint64_t computeOriginalHash(std::string_view Bytes, const TreeEntry &Entry) {
  return computeStableHash(Bytes) ^ Entry.Status.st_mode;
}

/// One update of a mirror.
class SourceMirror {
public:
  /// If \p NewReplacements is null, the existing replacements are kept.
  SourceMirror(const fs::path &SourceDirectory, const fs::path &TargetDirectory,
               const FileReplacements *NewReplacements)
      : Root(fs::weakly_canonical(fs::absolute(SourceDirectory))),
        MirrorDirectory(
            fs::weakly_canonical(fs::absolute(TargetDirectory) / ".")),
        KeepsReplacements(!NewReplacements) {
    if (!MirrorDirectory.has_filename())
      MirrorDirectory = MirrorDirectory.parent_path();
    if (!fs::is_directory(Root))
      throwError("{}: no such directory", SourceDirectory.string());
    if (isWithinDirectory(Root, MirrorDirectory))
      throwError("{}: the copy would overwrite the sources in {}; specify "
                 "another directory",
                 TargetDirectory.string(), SourceDirectory.string());
    claimDirectory(MirrorDirectory);
    Entries = scanTree(Root);
    OldRecords = readMirrorRecords(MirrorDirectory);
    AreRecordsValid = !fs::exists(getDirtyMarkerPath());
    if (NewReplacements)
      for (const auto &[Name, Text] : *NewReplacements)
        addReplacement(Name, Text);
  }

  /// Keeps each file's text and modification time.
  std::vector<std::string> updateSnapshot() {
    IsSnapshot = true;
    if (getOriginDirectory(MirrorDirectory) != Root)
      writeFile(MirrorDirectory / MirrorMetadataDirectory / OriginName,
                Root.native());
    return updateMirror();
  }

  /// Returns the files that it copied.
  std::vector<std::string> updateMirror() {
    removeDeletedEntries();
    std::vector<std::pair<int64_t, std::string>> StaleFiles;
    for (const auto &[Name, Entry] : Entries) {
      if (isUpToDate(Name, Entry))
        continue;
      beginChange();
      if (S_ISREG(Entry.Status.st_mode))
        StaleFiles.emplace_back(getModificationTime(Entry.Status), Name);
      else
        createDirectoryOrLink(Name, Entry);
    }
    // A changed file must be newer than any output built from it, and Autotools
    // requires the modification times of changed files to keep the order of
    // their originals.
    std::ranges::sort(StaleFiles);
    int64_t NextTimestamp =
                std::chrono::nanoseconds(
                    std::chrono::system_clock::now().time_since_epoch())
                    .count(),
            PreviousTime = 0;
    for (const auto &[ModificationTime, Name] : StaleFiles) {
      NextTimestamp +=
          std::exchange(PreviousTime, ModificationTime) != ModificationTime;
      copyFile(Name, IsSnapshot || (OldRecords.empty() && AreRecordsValid)
                         ? ModificationTime
                         : NextTimestamp);
    }
    if (NewRecords != OldRecords || OldRecords.empty())
      writeMirrorRecords(MirrorDirectory, NewRecords);
    fs::remove(getDirtyMarkerPath());
    return {std::from_range, StaleFiles | std::views::values};
  }

private:
  fs::path getDirtyMarkerPath() const {
    return MirrorDirectory / MirrorMetadataDirectory / "unfinished";
  }

  /// Writes the dirty marker, as the records are invalid after an interrupted
  /// update.
  void beginChange() {
    if (!std::exchange(IsDirty, true))
      writeFile(getDirtyMarkerPath(), "");
  }

  void addReplacement(const fs::path &RequestedPath, const std::string &Text) {
    fs::path Name = RequestedPath.lexically_normal();
    if (Name.is_absolute() || *Name.begin() == "..")
      throwError("{}: the path is outside the source root {}",
                 RequestedPath.string(), Root.string());
    if (fs::path CanonicalPath = fs::weakly_canonical(Root / Name);
        isWithinDirectory(CanonicalPath, Root))
      Name = CanonicalPath.lexically_relative(Root);
    ReplacementTexts[Name] = &Text;
    // A patch may add a file.
    if (TreeEntry &Entry = Entries[Name]; !S_ISREG(Entry.Status.st_mode)) {
      Entry = {};
      Entry.Status.st_mode = S_IFREG | 0644;
    }
    while (!(Name = Name.parent_path()).empty())
      if (TreeEntry &Entry = Entries[Name]; !S_ISDIR(Entry.Status.st_mode)) {
        Entry = {};
        Entry.Status.st_mode = S_IFDIR | 0755;
      }
  }

  void removeDeletedEntries() {
    for (const auto &[Name, OldRecord] : std::views::reverse(OldRecords)) {
      fs::path Path = MirrorDirectory / Name;
      // A directory that still contains build outputs is kept.
      std::error_code IgnoredError;
      if (!Entries.contains(Name) &&
          isWithinDirectory(
              fs::weakly_canonical(Path.parent_path(), IgnoredError),
              MirrorDirectory))
        fs::remove(Path, IgnoredError);
    }
  }

  /// A file that the build regenerated in the mirror counts as up to date.
  bool isUpToDate(const std::string &Name, const TreeEntry &Entry) {
    auto It = OldRecords.find(Name);
    struct stat MirrorStatus;
    if (!AreRecordsValid || It == OldRecords.end() ||
        lstat((MirrorDirectory / Name).c_str(), &MirrorStatus) != 0)
      return false;
    MirrorRecord OldRecord = It->second;
    if (S_ISDIR(Entry.Status.st_mode) != S_ISDIR(MirrorStatus.st_mode))
      return false;
    auto ReplacementIt = ReplacementTexts.find(Name);
    uint64_t ExpectedHash = ReplacementIt != ReplacementTexts.end()
                                ? computeStableHash(*ReplacementIt->second)
                            : KeepsReplacements ? OldRecord.ReplacementHash
                                                : 0;
    if (ExpectedHash != OldRecord.ReplacementHash ||
        (ExpectedHash &&
         getModificationTime(MirrorStatus) != OldRecord.ModificationTime))
      return false;
    if (std::exchange(OldRecord.StatHash, computeStatHash(Entry)) !=
            computeStatHash(Entry) &&
        (IsSnapshot || !Entry.Status.st_ino || !S_ISREG(Entry.Status.st_mode) ||
         computeOriginalHash(MappedFile(Root / Name).getBytes(), Entry) !=
             OldRecord.OriginalHash))
      return false;
    NewRecords.emplace_hint(NewRecords.end(), Name, OldRecord);
    return true;
  }

  void createDirectoryOrLink(const std::string &Name, const TreeEntry &Entry) {
    fs::path Path = MirrorDirectory / Name;
    bool IsDirectory = S_ISDIR(Entry.Status.st_mode);
    if (!IsDirectory || !fs::is_directory(fs::symlink_status(Path)))
      fs::remove_all(Path);
    if (IsDirectory) {
      fs::create_directory(Path);
      chmod(Path.c_str(), (Entry.Status.st_mode & 0777) | S_IRWXU);
    } else {
      fs::create_symlink(Entry.LinkTarget, Path);
    }
    NewRecords[Name] = {computeStatHash(Entry),
                        IsDirectory ? 0 : computeStableHash(Entry.LinkTarget)};
  }

  /// A configured script or header may name the programs of the user's own
  /// build.
  bool needsRelocation(const fs::path &Name, std::string_view Bytes) const {
    constexpr size_t MaxTextBytes = 16 << 20;
    return !isSource(Name) && Bytes.size() <= MaxTextBytes &&
           Bytes.contains(Origin.native()) && !Bytes.contains('\0');
  }

  void copyFile(const std::string &Name, int64_t ModificationTime) {
    const TreeEntry &Entry = Entries[Name];
    fs::path Path = MirrorDirectory / Name;
    MirrorRecord &NewRecord = NewRecords[Name] = {computeStatHash(Entry)};
    fs::remove_all(Path);
    auto ReplacementIt = ReplacementTexts.find(Name);
    if (Entry.Status.st_ino) {
      MappedFile Original(Root / Name);
      NewRecord.OriginalHash = computeOriginalHash(Original.getBytes(), Entry);
      if (ReplacementIt == ReplacementTexts.end() && !IsSnapshot &&
          needsRelocation(Name, Original.getBytes()))
        writeFile(Path,
                  relocatePaths(Original.getBytes(), Origin, MirrorDirectory));
      else if (ReplacementIt == ReplacementTexts.end())
        fs::copy_file(Root / Name, Path);
    }
    if (ReplacementIt != ReplacementTexts.end()) {
      writeFile(Path, *ReplacementIt->second);
      NewRecord.ReplacementHash = computeStableHash(*ReplacementIt->second);
    }
    setFileAttributes(Path, Entry.Status.st_mode,
                      std::max<int64_t>(ModificationTime, 0));
    if (isBuildArtifact(Path))
      resetModificationTime(Path);
    // The file system may round the time.
    struct stat MirrorStatus;
    if (stat(Path.c_str(), &MirrorStatus) != 0)
      throwSystemError("write " + Path.string());
    NewRecord.ModificationTime = getModificationTime(MirrorStatus);
  }

  fs::path Root, Origin = getOriginDirectory(Root), MirrorDirectory;
  bool KeepsReplacements, IsSnapshot = false, AreRecordsValid = true,
                          IsDirty = false;
  std::map<std::string, TreeEntry> Entries;
  std::map<std::string, const std::string *> ReplacementTexts;
  MirrorRecordMap OldRecords, NewRecords;
};

} // namespace

bool isWithinDirectory(const fs::path &Path, const fs::path &Directory) {
  fs::path RelativePath = Path.lexically_relative(Directory);
  return !RelativePath.empty() && *RelativePath.begin() != "..";
}

void claimDirectory(const fs::path &Directory) {
  if (fs::is_directory(Directory / MirrorMetadataDirectory))
    return;
  if (fs::exists(Directory) &&
      !(fs::is_directory(Directory) && fs::is_empty(Directory)))
    throwError("{}: exists and was not created by FIRE; specify a new or empty "
               "directory",
               Directory.string());
  std::error_code ErrorCode;
  if (fs::create_directories(Directory / MirrorMetadataDirectory, ErrorCode);
      ErrorCode)
    throwError("cannot create the directory {}: {}", Directory.string(),
               ErrorCode.message());
}

void mirrorTree(const fs::path &Root, const fs::path &MirrorDirectory,
                const FileReplacements &Replacements) {
  SourceMirror(Root, MirrorDirectory, &Replacements).updateMirror();
}

std::vector<std::string> snapshotTree(const fs::path &Root,
                                      const fs::path &SnapshotDirectory) {
  return SourceMirror(Root, SnapshotDirectory, nullptr).updateSnapshot();
}

fs::path getOriginDirectory(const fs::path &Directory) {
  std::string Origin =
      readOptionalFile(Directory / MirrorMetadataDirectory / OriginName);
  return Origin.empty() ? Directory : fs::path(Origin);
}

void refreshMirror(const fs::path &Root, const fs::path &MirrorDirectory) {
  SourceMirror(Root, MirrorDirectory, nullptr).updateMirror();
}

std::vector<std::string> getReplacedFiles(const fs::path &MirrorDirectory) {
  std::vector<std::string> Names;
  for (const auto &[Name, Record] : readMirrorRecords(MirrorDirectory))
    if (Record.ReplacementHash)
      Names.push_back(Name);
  return Names;
}

std::map<std::string, uint64_t>
getOriginalHashes(const fs::path &MirrorDirectory) {
  std::map<std::string, uint64_t> Hashes;
  for (const auto &[Name, Record] : readMirrorRecords(MirrorDirectory))
    if (Record.OriginalHash)
      Hashes.emplace_hint(Hashes.end(), Name, Record.OriginalHash);
  return Hashes;
}

uint64_t computeMirrorVersion(const fs::path &MirrorDirectory) {
  std::string Text;
  for (const auto &[Name, Record] : readMirrorRecords(MirrorDirectory))
    Text += fmt::format("{} {} {} {}\n", Record.OriginalHash,
                        Record.ReplacementHash, Record.ModificationTime, Name);
  return computeStableHash(Text);
}

} // namespace fire
