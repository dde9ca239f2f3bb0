// Runs Clang's driver with the options and headers of a project's compiler.
#pragma once

#include "compiler/Toolchain.h"
#include "rewrite/model/Analysis.h"

namespace clang {
class DiagnosticConsumer;
namespace tooling {
class ToolAction;
} // namespace tooling
} // namespace clang

namespace fire {

/// A compile command, translated for Clang.
struct ClangCommand {
  fs::path Directory;
  std::vector<std::string> Arguments;
  /// Null if the compiler could not be queried; Clang's defaults then apply.
  const Toolchain *Compiler = nullptr;
};

/// Omits each option that Clang rejects. Thread-safe.
ClangCommand translateCommand(const CompileCommand &Command,
                              const Toolchain *Compiler,
                              bool PrecompilesModule);

/// Runs \p Action on \p Command. Returns false if Clang crashed. Thread-safe.
bool runClang(const ClangCommand &Command, clang::tooling::ToolAction &Action,
              clang::DiagnosticConsumer &Diagnostics);

} // namespace fire
