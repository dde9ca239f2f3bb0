#include "inputs/FileTable.h"

#include "support/Files.h"

#include <algorithm>

namespace fire {

static bool isPseudoFile(std::string_view Path) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"/proc", "/sys", "/dev"},
      [&](std::string_view Directory) {
        return Path.starts_with(Directory) &&
               (Path.size() == Directory.size() ||
                Path[Directory.size()] == '/') &&
               !Path.starts_with("/dev/shm/");
      });
}

FileTable::FileTable(std::vector<TracedFile> &Files) : Files(Files) {
  for (uint32_t Index = 0; Index < Files.size(); ++Index)
    IndexByRealPath.emplace(Files[Index].Path, Index);
}

void FileTable::clearPathCache() {
  IndexByPath.clear();
  RealDirectories.clear();
}

std::string FileTable::resolveDirectory(const std::string &Directory) {
  auto [It, IsNew] = RealDirectories.try_emplace(Directory);
  if (std::error_code ErrorCode; IsNew) {
    fs::path RealPath = fs::weakly_canonical(Directory, ErrorCode);
    It->second = ErrorCode ? Directory : RealPath.native();
    if (It->second.ends_with('/'))
      It->second.pop_back();
  }
  return It->second;
}

std::optional<uint32_t> FileTable::resolvePath(const std::string &Path,
                                               bool FollowsLink) {
  if (auto It = IndexByPath.find(Path); FollowsLink && It != IndexByPath.end())
    return It->second;
  if (isPseudoFile(Path))
    return {};
  size_t NameOffset = Path.rfind('/') + 1;
  std::string Name = Path.substr(NameOffset);
  std::string RealPath =
      Name.empty() || Name == "." || Name == ".."
          ? resolveDirectory(Path)
          : resolveDirectory(Path.substr(0, NameOffset)) + '/' + Name;
  std::error_code IgnoredError;
  fs::file_status Status = fs::symlink_status(RealPath, IgnoredError);
  if (FollowsLink && fs::is_symlink(Status))
    RealPath = resolveDirectory(RealPath);
  if (RealPath.empty() || isPseudoFile(RealPath))
    return {};
  auto [It, IsNew] = IndexByRealPath.try_emplace(RealPath, Files.size());
  if (IsNew)
    Files.push_back({RealPath, fs::exists(Status) ? ExistedAtFirstAccess : 0U});
  if (!FollowsLink)
    return It->second;
  std::vector<std::string> &Aliases = Files[It->second].Aliases;
  if (Path != RealPath && !std::ranges::contains(Aliases, Path))
    Aliases.push_back(Path);
  return IndexByPath[Path] = It->second;
}

} // namespace fire
