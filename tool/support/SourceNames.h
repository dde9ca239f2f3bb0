// Classifies C and C++ files by extension.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>

namespace fire {

/// Whether compilers treat \p Name as a header, which they precompile.
inline bool isHeader(const std::filesystem::path &Name) {
  constexpr auto Extensions = std::to_array<std::string_view>(
      {".h", ".hh", ".hpp", ".hxx", ".h++", ".H"});
  return std::ranges::contains(Extensions, Name.extension().native());
}

/// Whether compilers treat \p Name as a translation unit, which may be a C++
/// module unit.
inline bool isSource(const std::filesystem::path &Name) {
  constexpr auto Extensions = std::to_array<std::string_view>(
      {".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP", ".cppm",
       ".ccm", ".cxxm", ".c++m", ".ixx", ".mpp"});
  return std::ranges::contains(Extensions, Name.extension().native());
}

/// Also true for the fragments that only `#include` reads.
inline bool isSourceOrHeader(const std::filesystem::path &Name) {
  constexpr auto Extensions = std::to_array<std::string_view>(
      {".inc", ".inl", ".ipp", ".tpp", ".tcc", ".def"});
  return isSource(Name) || isHeader(Name) ||
         std::ranges::contains(Extensions, Name.extension().native());
}

} // namespace fire
