#include "mirror/MirrorRecords.h"

#include "mirror/SourceMirror.h"
#include "support/Error.h"

#include <sstream>

#include <fcntl.h>

namespace fire {

constexpr int64_t NanosecondsPerSecond = 1'000'000'000;

static fs::path getRecordFilePath(const fs::path &MirrorDirectory) {
  return MirrorDirectory / MirrorMetadataDirectory / "files";
}

MirrorRecordMap readMirrorRecords(const fs::path &MirrorDirectory) {
  MirrorRecordMap Records;
  if (!fs::exists(getRecordFilePath(MirrorDirectory)))
    return Records;
  std::istringstream Stream(readFile(getRecordFilePath(MirrorDirectory)));
  MirrorRecord Record;
  std::string Name;
  while (Stream >> Record.StatHash >> Record.OriginalHash >>
             Record.ReplacementHash >> Record.ModificationTime &&
         std::getline(Stream.ignore(), Name, '\0'))
    Records.emplace_hint(Records.end(), Name, Record);
  return Records;
}

void writeMirrorRecords(const fs::path &MirrorDirectory,
                        const MirrorRecordMap &Records) {
  std::string Text;
  for (const auto &[Name, Record] : Records)
    Text += fmt::format("{} {} {} {} {}{}\n", Record.StatHash,
                        Record.OriginalHash, Record.ReplacementHash,
                        Record.ModificationTime, Name, '\0');
  writeFile(getRecordFilePath(MirrorDirectory), Text);
}

int64_t getModificationTime(const struct stat &Status) {
  return Status.st_mtim.tv_sec * NanosecondsPerSecond + Status.st_mtim.tv_nsec;
}

bool isUnmodified(const fs::path &Path, const MirrorRecord &Record) {
  struct stat Status;
  return lstat(Path.c_str(), &Status) == 0 &&
         getModificationTime(Status) == Record.ModificationTime;
}

void setFileAttributes(const fs::path &Path, mode_t Mode,
                       int64_t ModificationTime) {
  timespec Times[] = {{0, UTIME_OMIT},
                      {ModificationTime / NanosecondsPerSecond,
                       ModificationTime % NanosecondsPerSecond}};
  if (chmod(Path.c_str(), Mode & 0777) != 0 ||
      utimensat(AT_FDCWD, Path.c_str(), Times, 0) != 0)
    throwSystemError("set the mode and time of " + Path.string());
}

} // namespace fire
