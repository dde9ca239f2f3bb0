// A compiler command: queries on its arguments, and its serialisation.
#pragma once

#include "support/Files.h"
#include "support/SourceNames.h"

#include <vector>

namespace fire {

struct CompilerCommand {
  fs::path WorkingDirectory;
  std::vector<std::string> Args; ///< Args[0] is the compiler.
  int ExitStatus = 0;

  bool hasFlag(std::string_view Flag) const;
  /// The values of an option such as -include, whether joined or separate.
  std::vector<std::string> getOptionValues(std::string_view Option) const;
  /// The options in order, each with its separate value if it has one.
  std::vector<std::vector<std::string>> getOptions() const;
  /// Args without the inputs other than \p Source, a result of getSources().
  std::vector<std::string> getArgumentsFor(const fs::path &Source) const;
  /// The indices in Args of the input files.
  std::vector<size_t> getInputIndices() const;
  /// The absolute paths of the C and C++ inputs, including headers to
  /// precompile.
  std::vector<fs::path> getSources() const;
  /// The absolute output paths; the compiler's defaults if there is no -o.
  std::vector<fs::path> getOutputs() const;
  /// Whether the command generates code, rather than only preprocessing,
  /// checking syntax or printing information.
  bool isCompilation() const;
  bool isLink() const;
  /// Whether the command is a feature check of a configure step, and not part
  /// of the project.
  bool isConfigureCheck() const;
  /// Resolves \p Name against WorkingDirectory, following symlinks.
  fs::path resolvePath(const fs::path &Name) const;

  auto operator<=>(const CompilerCommand &) const = default;
};

/// Splits a shell command or a response file into arguments.
std::vector<std::string> splitShellWords(std::string_view Text);

/// Replaces each @FILE by the arguments in that file.
void expandResponseFiles(CompilerCommand &Command);

/// Serialised commands can be concatenated.
std::string serializeCompilerCommand(const CompilerCommand &Command);
std::vector<CompilerCommand> parseCompilerCommands(std::string_view Text);

} // namespace fire
