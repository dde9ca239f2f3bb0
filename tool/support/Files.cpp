#include "support/Files.h"

#include "support/Error.h"

#include <fcntl.h>
#include <unistd.h>

namespace fire {

FileDescriptor::~FileDescriptor() {
  if (Fd >= 0)
    close(Fd);
}

std::string readFile(const fs::path &Path, size_t MaxBytes) {
  FileDescriptor File(open(Path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!File)
    throwSystemError("read " + Path.string());
  std::string Contents;
  char Buffer[1 << 16];
  while (ssize_t ByteCount = read(File.get(), Buffer, sizeof Buffer)) {
    if (ByteCount < 0)
      throwSystemError("read " + Path.string());
    Contents.append(Buffer, ByteCount);
    if (Contents.size() > MaxBytes)
      throwError("{}: larger than the limit of {} bytes", Path.string(),
                 MaxBytes);
  }
  return Contents;
}

std::string readOptionalFile(const fs::path &Path) {
  return fs::exists(Path) ? readFile(Path) : "";
}

static bool writeAll(const fs::path &Path, std::string_view Contents) {
  FileDescriptor File(
      open(Path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  while (File && !Contents.empty()) {
    ssize_t ByteCount = write(File.get(), Contents.data(), Contents.size());
    if (ByteCount < 0)
      return false;
    Contents.remove_prefix(ByteCount);
  }
  return static_cast<bool>(File);
}

void writeFile(const fs::path &Path, std::string_view Contents) {
  if (fs::is_other(Path) || Path.parent_path() == "/dev") {
    if (!writeAll(Path, Contents))
      throwSystemError("write " + Path.string());
    return;
  }
  fs::path TemporaryPath = fmt::format("{}.{}.part", Path.string(), gettid());
  if (writeAll(TemporaryPath, Contents) &&
      rename(TemporaryPath.c_str(), Path.c_str()) == 0)
    return;
  int SavedErrno = errno;
  unlink(TemporaryPath.c_str());
  errno = SavedErrno;
  throwSystemError("write " + Path.string());
}

std::string getProgramVersion() {
  return fmt::format(
      "{} {}", fs::file_size("/proc/self/exe"),
      fs::last_write_time("/proc/self/exe").time_since_epoch().count());
}

fs::path getInstallPrefix() {
  static const fs::path Prefix =
      fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  return Prefix;
}

} // namespace fire
