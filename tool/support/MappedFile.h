// A read-only mapping of a whole file, which can be larger than memory.
#pragma once

#include "support/Files.h"

namespace fire {

class MappedFile {
public:
  explicit MappedFile(const fs::path &Path);
  MappedFile(const MappedFile &) = delete;
  ~MappedFile();
  std::string_view getBytes() const { return Bytes; }

private:
  std::string_view Bytes;
};

} // namespace fire
