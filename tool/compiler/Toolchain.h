// The defaults of a project's compiler: its language standard, target, system
// include directories and predefined macros. Each compiler is queried once for
// each language and set of dialect options.
#pragma once

#include "compiler/Options.h"

#include <array>
#include <expected>
#include <map>
#include <mutex>

namespace fire {

/// Preprocessor operators that test for a compiler feature.
inline constexpr auto FeatureTestOperators = std::to_array<std::string_view>(
    {"__has_attribute", "__has_builtin", "__has_c_attribute",
     "__has_constexpr_builtin", "__has_cpp_attribute",
     "__has_declspec_attribute", "__has_extension", "__has_feature",
     "__has_warning", "__is_identifier"});

/// A preprocessor condition that is true for the targets that FIRE's runtime
/// supports. It is equivalent to Toolchain::isNative.
std::string getNativeTargetCondition();

struct Toolchain {
  /// Preprocesses standard input, with the unit's dialect options.
  std::vector<std::string> Command;
  /// Empty unless Command has relative paths.
  fs::path WorkingDirectory;
  std::string Target; ///< The triple.
  /// In search order.
  std::vector<std::string> IncludeDirectories;
  /// The one of IncludeDirectories with the compiler's own headers.
  std::string BuiltinDirectory;
  /// The text after each name in its #define: "(x) x" or " 1".
  std::map<std::string, std::string> Macros;
  /// Those of FeatureTestOperators that the compiler implements.
  std::vector<std::string> Operators;

  /// Whether FIRE's runtime can be linked into the compiler's output.
  bool isNative() const;
  /// The value of an integer macro; 0 if it is undefined.
  long getMacroValue(const std::string &Name) const;
  /// The -std option that selects the same language standard.
  std::string getStandardOption() const;
};

/// The name of the ToolchainCache file in a mirror's metadata directory.
inline constexpr const char *ToolchainCacheName = "toolchains";

/// Thread-safe. An entry is valid while the compiler's programs, configuration
/// files and include directories keep their size and modification time.
class ToolchainCache {
public:
  /// Loads \p File if it exists and is intact.
  explicit ToolchainCache(fs::path File = {});

  /// The toolchain of \p Command, or the cause of the failed query.
  std::expected<const Toolchain *, std::string>
  getToolchain(const CompilerCommand &Command);

  /// The value of a feature test such as `__has_builtin(__builtin_assume)`; 0
  /// if \p Compiler, a result of getToolchain, rejects it.
  long evaluateFeatureTest(const Toolchain &Compiler, const std::string &Test);

  /// Writes the file if an entry changed.
  void saveCache();

private:
  struct Entry {
    Toolchain Compiler;
    /// The size and modification time of each file that identifies it.
    std::map<std::string, std::string> FileStamps;
    std::map<std::string, long> FeatureTests;
  };

  fs::path File;
  std::mutex Mutex;
  std::map<uint64_t, Entry> Entries;
  /// The keys that this process validated, with the error if the query failed.
  std::map<uint64_t, std::string> ValidationErrors;
  bool IsModified = false;
};

} // namespace fire
