// Precompiles the C++20 modules that units import. Clang cannot read the files
// that GCC, or another version of Clang, wrote for them.
#pragma once

#include "rewrite/frontend/Parse.h"

namespace fire {

/// Thread-safe. The precompiled modules are deleted with it.
class ModuleCache {
public:
  /// \p Commands are searched for the units that provide modules.
  ModuleCache(const std::vector<CompileCommand> &Commands,
              const ParseOptions &Options, ToolchainCache &Toolchains)
      : Commands(Commands), Options(Options), Toolchains(Toolchains) {}
  ModuleCache(const ModuleCache &) = delete;
  ~ModuleCache();

  /// Like parseOnce, but first precompiles each module that the unit imports.
  ParseResult parseUnit(const CompileCommand &Command,
                        const Toolchain *Compiler, const ParseAttempt &Attempt);

private:
  struct Module {
    /// The -fmodule-file options of the module and of all that it imports.
    std::vector<std::string> Arguments;
    std::vector<std::string> Inputs;
    std::string Error;
  };

  ParseResult parseWithImports(const CompileCommand &Command,
                               const Toolchain *Compiler,
                               const ParseAttempt &Attempt, Module &Imports);
  Module getModule(const std::string &Name, const CompileCommand &Importer,
                   const Toolchain *Compiler);
  std::optional<CompileCommand> findProvider(const std::string &Name,
                                             const Toolchain *Compiler);
  fs::path createOutputPath();

  const std::vector<CompileCommand> &Commands;
  const ParseOptions &Options;
  ToolchainCache &Toolchains;
  std::recursive_mutex Mutex;
  std::optional<std::map<std::string, const CompileCommand *>> Providers;
  /// A precompiled module is valid only for units of the same toolchain.
  std::map<std::pair<const Toolchain *, std::string>, Module> Modules;
  fs::path Directory;
};

} // namespace fire
