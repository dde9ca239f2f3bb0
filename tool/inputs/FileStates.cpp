#include "inputs/FileStates.h"

#include "inputs/Wildcards.h"
#include "mirror/SourceMirror.h"
#include "support/Hash.h"
#include "support/MappedFile.h"

#include <fmt/ranges.h>

#include <set>

#include <sys/stat.h>
#include <unistd.h>

namespace fire {

/// A larger file is identified by its size and modification time.
constexpr off_t MaxHashedBytes = off_t(1) << 30;

static std::string listEntries(const FileInput &Input,
                               const std::vector<std::string> &Wildcards) {
  std::set<std::string> Names;
  std::error_code IgnoredError;
  for (const fs::directory_entry &Entry :
       fs::directory_iterator(Input.Path, IgnoredError))
    if (std::string Name = Entry.path().filename();
        Name != MirrorMetadataDirectory &&
        (Input.Kind == InputKind::Entries ||
         matchesWildcards(Wildcards, Name, Entry.is_directory(IgnoredError))))
      Names.insert(Name);
  return fmt::format("{}", Names);
}

FileInput
FileStates::getCurrentState(FileInput Input,
                            const std::vector<std::string> &Wildcards) {
  struct stat Status;
  if (stat(Input.Path.c_str(), &Status) != 0)
    return {std::move(Input.Path), Input.Kind, Input.Origin};
  std::string State = std::to_string(Status.st_mode);
  if (S_ISDIR(Status.st_mode) && Input.Kind >= InputKind::Entries)
    State += listEntries(Input, Wildcards);
  if (!S_ISREG(Status.st_mode) || Input.Kind != InputKind::Contents) {
    Input.StateHash = computeStableHash(State);
    Input.StatHash = 0;
    return Input;
  }
  std::string Stamp =
      fmt::format(" {} {} {}", Status.st_size, Status.st_mtim.tv_sec,
                  Status.st_mtim.tv_nsec);
  uint64_t StatHash = computeStableHash(
      fmt::format("{} {} {} {} {}", Stamp, Status.st_dev, Status.st_ino,
                  Status.st_ctim.tv_sec, Status.st_ctim.tv_nsec));
  auto [It, IsNew] = StateHashes.try_emplace(StatHash, Input.StateHash);
  if (IsNew && Input.StatHash != StatHash) {
    bool IsHashed = Status.st_size <= MaxHashedBytes &&
                    access(Input.Path.c_str(), R_OK) == 0;
    It->second = computeStableHash(
        State + (IsHashed ? std::to_string(computeStableHash(
                                MappedFile(Input.Path).getBytes()))
                          : Stamp));
  }
  Input.StateHash = It->second;
  Input.StatHash = StatHash;
  return Input;
}

std::vector<FileInput> FileStates::findChangedFiles(const InputRecord &Record) {
  std::vector<FileInput> ChangedFiles;
  for (const FileInput &Input : Record.Files)
    if (FileInput Current = getCurrentState(Input, Record.Wildcards);
        Current.StateHash != Input.StateHash)
      ChangedFiles.push_back(std::move(Current));
  return ChangedFiles;
}

} // namespace fire
