#include "exec/FileListing.h"

#include <algorithm>
#include <vector>

#include <fcntl.h>
#include <sys/stat.h>

namespace fire {

static void listFiles(const fs::path &Root, const std::string &Name,
                      FileListing &Listing) {
  fs::path Path = Root / Name;
  struct stat FileStatus;
  if (lstat(Path.c_str(), &FileStatus) != 0)
    return;
  bool IsDirectory = S_ISDIR(FileStatus.st_mode);
  Listing[Name] = {FileStatus.st_mode, IsDirectory ? 0 : FileStatus.st_size,
                   FileStatus.st_mtim.tv_sec, FileStatus.st_mtim.tv_nsec};
  if (!IsDirectory)
    return;
  if ((FileStatus.st_mode & S_IRWXU) != S_IRWXU)
    chmod(Path.c_str(), FileStatus.st_mode | S_IRWXU);
  std::error_code IgnoredError;
  for (fs::directory_iterator It(Path, IgnoredError), End; It != End;
       It.increment(IgnoredError))
    listFiles(Root, fs::path(Name) / It->path().filename(), Listing);
}

FileListing listFiles(const fs::path &Root) {
  FileListing Listing;
  listFiles(Root, "", Listing);
  return Listing;
}

void synchronizeDirectory(const fs::path &Source,
                          const FileListing &SourceListing,
                          const fs::path &Destination) {
  FileListing DestinationListing = listFiles(Destination);
  if (DestinationListing == SourceListing)
    return;
  for (const auto &[Name, Metadata] : DestinationListing) {
    auto It = SourceListing.find(Name);
    if (It == SourceListing.end() ||
        (Metadata != It->second &&
         !(S_ISDIR(Metadata.Mode) && S_ISDIR(It->second.Mode))))
      fs::remove_all(Destination / Name);
  }
  std::vector<FileListing::const_pointer> UpdatedEntries;
  for (const auto &Entry : SourceListing) {
    const auto &[Name, Expected] = Entry;
    if (S_ISDIR(Expected.Mode))
      fs::create_directory(Destination / Name);
    else if (DestinationListing[Name] == Expected ||
             !(S_ISREG(Expected.Mode) || S_ISLNK(Expected.Mode)))
      continue;
    else
      fs::copy(Source / Name, Destination / Name,
               fs::copy_options::copy_symlinks);
    UpdatedEntries.push_back(&Entry);
  }
  for (const auto *Entry : UpdatedEntries) {
    fs::path Path = Destination / Entry->first;
    const FileMetadata &Expected = Entry->second;
    timespec Times[] = {{0, UTIME_OMIT},
                        {Expected.MtimeSeconds, Expected.MtimeNanoseconds}};
    if (S_ISDIR(Expected.Mode))
      chmod(Path.c_str(), Expected.Mode | S_IRWXU);
    utimensat(AT_FDCWD, Path.c_str(), Times, AT_SYMLINK_NOFOLLOW);
  }
}

uint64_t computeTotalSize(const FileListing &Files) {
  uint64_t TotalBytes = 0;
  for (const auto &[Name, Metadata] : Files)
    TotalBytes += Metadata.Size + 4096;
  return TotalBytes;
}

bool haveDifferentFiles(const FileListing &First, const FileListing &Second) {
  return !std::ranges::equal(
      First, Second, [](const auto &Lhs, const auto &Rhs) {
        return Lhs == Rhs ||
               (Lhs.first == Rhs.first && S_ISDIR(Lhs.second.Mode));
      });
}

} // namespace fire
