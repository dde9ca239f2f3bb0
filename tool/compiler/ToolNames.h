// Recognises compilers and related tools by name. It has no library
// dependencies, as the hook uses it in every process.
#pragma once

#include <string_view>

namespace fire {

/// Whether \p Path is \p Tool with an optional target prefix and version
/// suffix, as x86_64-linux-gnu-gcc-12 is for gcc.
constexpr bool matchesToolName(std::string_view Path, std::string_view Tool) {
  Path.remove_suffix(Path.size() - (Path.find_last_not_of("0123456789.-") + 1));
  if (!Path.ends_with(Tool))
    return false;
  Path.remove_suffix(Tool.size());
  return Path.empty() || Path.back() == '/' || Path.back() == '-';
}

constexpr bool isCompiler(std::string_view Path) {
  for (const char *Name : {"cc", "c++", "gcc", "g++", "clang", "clang++"})
    if (matchesToolName(Path, Name))
      return !Path.ends_with("fire-cc") && !Path.ends_with("cc1");
  return false;
}

/// A module scanner preprocesses each source to find imports, so it needs the
/// runtime's headers.
constexpr bool isModuleScanner(std::string_view Path) {
  return matchesToolName(Path, "clang-scan-deps");
}

/// Builds run linters with the compiler, and rewritten code would fail their
/// checks.
constexpr bool isLinter(std::string_view Path) {
  return matchesToolName(Path, "clang-tidy") ||
         matchesToolName(Path, "cppcheck") ||
         matchesToolName(Path, "include-what-you-use");
}

} // namespace fire
