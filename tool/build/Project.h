// Detects a project's build system and test command from its files.
#pragma once

#include "support/Files.h"

namespace fire {

struct ProjectInfo {
  bool UsesCMake = false;
  std::string BuildCommand; ///< The default for a non-CMake build system.
  std::string TestCommand;  ///< Empty unless there is a test target.
  fs::path Database; ///< compile_commands.json, if no build system exists.

  bool isRecognised() const {
    return UsesCMake || !BuildCommand.empty() || !Database.empty();
  }
};

ProjectInfo detectProject(const fs::path &Root);

inline constexpr const char *UnknownProjectMessage =
    "found no CMakeLists.txt, Makefile, configure, meson.build or "
    "compile_commands.json; give the build command with --build";

} // namespace fire
