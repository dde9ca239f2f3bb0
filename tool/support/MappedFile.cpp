#include "support/MappedFile.h"

#include "support/Error.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace fire {

MappedFile::MappedFile(const fs::path &Path) {
  FileDescriptor File(open(Path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat Status;
  if (!File || fstat(File.get(), &Status) != 0)
    throwSystemError("read " + Path.string());
  if (Status.st_size == 0)
    return;
  void *Address =
      mmap(nullptr, Status.st_size, PROT_READ, MAP_PRIVATE, File.get(), 0);
  if (Address == MAP_FAILED)
    throwSystemError("read " + Path.string());
  Bytes = {static_cast<char *>(Address), static_cast<size_t>(Status.st_size)};
}

MappedFile::~MappedFile() {
  if (!Bytes.empty())
    munmap(const_cast<char *>(Bytes.data()), Bytes.size());
}

} // namespace fire
