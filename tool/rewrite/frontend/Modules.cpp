#include "rewrite/frontend/Modules.h"

#include "compiler/ModuleName.h"
#include "support/Error.h"

#include <ranges>

namespace fire {

ModuleCache::~ModuleCache() {
  if (std::error_code IgnoredError; !Directory.empty())
    fs::remove_all(Directory, IgnoredError);
}

fs::path ModuleCache::createOutputPath() {
  if (Directory.empty()) {
    std::string Template = fs::temp_directory_path() / "fire-modules-XXXXXX";
    if (!mkdtemp(Template.data()))
      throwSystemError("create " + Template);
    Directory = Template;
  }
  return Directory / fmt::format("{}.pcm", Modules.size());
}

std::optional<CompileCommand>
ModuleCache::findProvider(const std::string &Name, const Toolchain *Compiler) {
  if (!Providers) {
    Providers.emplace();
    for (const CompileCommand &Command : Commands)
      if (fs::exists(Command.File))
        Providers->emplace(findProvidedModule(readFile(Command.File)),
                           &Command);
  }
  if (auto It = Providers->find(Name); It != Providers->end())
    return *It->second;
  // libstdc++ keeps the sources of `std` and `std.compat` among its headers.
  if (Compiler && Name.starts_with("std"))
    for (const fs::path IncludeDirectory : Compiler->IncludeDirectories)
      if (fs::path File = IncludeDirectory / "bits" / (Name + ".cc");
          fs::exists(File))
        return CompileCommand{IncludeDirectory, File, {"c++"}};
  return std::nullopt;
}

ModuleCache::Module ModuleCache::getModule(const std::string &Name,
                                           const CompileCommand &Importer,
                                           const Toolchain *Compiler) {
  std::scoped_lock Lock(Mutex);
  auto [It, IsNew] = Modules.try_emplace(
      {Compiler, Name}, Module{.Error = "its imports form a cycle"});
  if (!IsNew)
    return It->second;
  std::optional<CompileCommand> Provider = findProvider(Name, Compiler);
  if (!Provider)
    return It->second = {.Error = "no unit of the build provides it"};

  // The importer's dialect, with the provider's macros and include directories.
  std::vector<std::string> Arguments{Importer.Arguments.front()};
  Arguments.append_range(
      getFrontendOptions({.Args = Importer.Arguments}).Dialect |
      std::views::join);
  Arguments.append_range(
      getFrontendOptions({.Args = Provider->Arguments}).Preprocessor |
      std::views::join);
  Arguments.insert(Arguments.end(), {"-x", "c++", Provider->File});
  Provider->Arguments = std::move(Arguments);

  fs::path Output = createOutputPath();
  Module Result;
  for (bool UsesCompilerMacros : {true, false}) {
    Result = {};
    UnitAnalysis Analysis =
        parseWithImports(
            *Provider, Compiler,
            {.UsesCompilerMacros = UsesCompilerMacros, .ModuleOutput = Output},
            Result)
            .Analysis;
    Result.Inputs = std::move(Analysis.Inputs);
    Result.Error = std::move(Analysis.ParseError);
    if (Result.Error.empty())
      break;
  }
  Result.Arguments.push_back(
      fmt::format("-fmodule-file={}={}", Name, Output.native()));
  return It->second = std::move(Result);
}

ParseResult ModuleCache::parseWithImports(const CompileCommand &Command,
                                          const Toolchain *Compiler,
                                          const ParseAttempt &Attempt,
                                          Module &Imports) {
  // Clang reports one missing module at a time.
  for (std::set<std::string> ImportedNames;;) {
    ClangCommand TranslatedCommand =
        translateCommand(Command, Compiler, !Attempt.ModuleOutput.empty());
    TranslatedCommand.Arguments.append_range(Imports.Arguments);
    ParseResult Result =
        parseOnce(TranslatedCommand, Options, Attempt, Toolchains);
    if (Result.MissingModule.empty() ||
        !ImportedNames.insert(Result.MissingModule).second) {
      Result.Analysis.Inputs.append_range(Imports.Inputs);
      return Result;
    }
    Module ImportedModule = getModule(Result.MissingModule, Command, Compiler);
    if (!ImportedModule.Error.empty()) {
      Result.Analysis.ParseError =
          fmt::format("cannot import the module '{}': {}", Result.MissingModule,
                      ImportedModule.Error);
      return Result;
    }
    Imports.Arguments.append_range(ImportedModule.Arguments);
    Imports.Inputs.append_range(ImportedModule.Inputs);
  }
}

ParseResult ModuleCache::parseUnit(const CompileCommand &Command,
                                   const Toolchain *Compiler,
                                   const ParseAttempt &Attempt) {
  Module Imports;
  return parseWithImports(Command, Compiler, Attempt, Imports);
}

} // namespace fire
