// Whole-file reads and writes, owned file descriptors, and FIRE's install
// prefix.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace fire {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class FileDescriptor {
public:
  explicit FileDescriptor(int Fd = -1) : Fd(Fd) {}
  FileDescriptor(FileDescriptor &&Other) noexcept
      : Fd(std::exchange(Other.Fd, -1)) {}
  FileDescriptor &operator=(FileDescriptor Other) noexcept {
    std::swap(Fd, Other.Fd);
    return *this;
  }
  ~FileDescriptor();
  int get() const { return Fd; }
  explicit operator bool() const { return Fd >= 0; }

private:
  int Fd;
};

/// Throws if the file is larger than \p MaxBytes.
std::string readFile(const fs::path &Path, size_t MaxBytes = SIZE_MAX);

/// Returns an empty string if \p Path does not exist.
std::string readOptionalFile(const fs::path &Path);

/// Replaces the file atomically, so that a failure leaves the old contents
/// intact. Writes directly to a device or a pipe.
void writeFile(const fs::path &Path, std::string_view Contents);

/// The directory that contains bin/, lib/ and include/ of the running program.
fs::path getInstallPrefix();

/// Changes when the running program is rebuilt or upgraded.
std::string getProgramVersion();

} // namespace fire
