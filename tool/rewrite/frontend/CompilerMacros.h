// Gives the project's files the predefined macros of the real compiler, so that
// Clang takes the preprocessor branches that the build takes. System headers
// keep Clang's own macros: they select extensions by the compiler's identity.
#pragma once

#include "compiler/Toolchain.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace fire {

class SourceMap;

/// Call it before \p Preprocessor starts. With a null \p Compiler, the
/// project's files keep Clang's macros too. System headers never see
/// _FORTIFY_SOURCE, under which they replace library functions by macros and
/// inline wrappers.
void installCompilerMacros(clang::Preprocessor &Preprocessor, SourceMap &Files,
                           const Toolchain *Compiler, ToolchainCache &Cache);

} // namespace fire
