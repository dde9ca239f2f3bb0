// Selects the compiler options that decide how a translation unit is parsed.
#pragma once

#include "compiler/CompilerCommand.h"

namespace fire {

enum class Language { C, Cxx };

/// An option, followed by its value if that is a separate argument.
using CompilerOption = std::vector<std::string>;

struct FrontendOptions {
  /// Standard, target, system root and language features. These can change the
  /// compiler's predefined macros and its system include directories.
  std::vector<CompilerOption> Dialect;
  /// Macro definitions, include directories and forced includes.
  std::vector<CompilerOption> Preprocessor;
  /// Language features passed through -Xclang, which only Clang accepts.
  std::vector<CompilerOption> ClangInternal;
};

/// Omits options for warnings, outputs, linking and module dependencies.
FrontendOptions getFrontendOptions(const CompilerCommand &Command);

/// The language in which \p Command compiles its first input.
Language getLanguage(const CompilerCommand &Command);

/// The value of -x for \p Kind.
const char *getLanguageName(Language Kind);

} // namespace fire
