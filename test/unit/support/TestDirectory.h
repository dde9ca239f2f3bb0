// A temporary directory for the files of one test.
#pragma once

#include "support/Files.h"

namespace fire {

class TestDirectory {
public:
  TestDirectory() {
    std::string Name = fs::temp_directory_path() / "fire-test-XXXXXX";
    Path = fs::canonical(mkdtemp(Name.data()));
  }
  ~TestDirectory() { fs::remove_all(Path); }

  fs::path createFile(const fs::path &Name, std::string_view Text) const {
    fs::create_directories((Path / Name).parent_path());
    writeFile(Path / Name, Text);
    return Path / Name;
  }

  fs::path Path;
};

} // namespace fire
