#include "rewrite/frontend/Commands.h"

#include "compiler/Database.h"
#include "faults/Target.h"
#include "mirror/SourceMirror.h"
#include "support/Error.h"
#include "support/Glob.h"

namespace fire {

std::string ParseOptions::getRelativePath(const fs::path &RealPath) const {
  if (RealPath.empty() ||
      (!BuildDirectory.empty() && isWithinDirectory(RealPath, BuildDirectory)))
    return "";
  bool IsInOutputDirectory = isWithinDirectory(RealPath, OutputDirectory);
  if (!IsInOutputDirectory && !isWithinDirectory(RealPath, Root))
    return "";
  fs::path Name =
      RealPath.lexically_relative(IsInOutputDirectory ? OutputDirectory : Root);
  // A file that exists only in the output directory was generated there.
  return fs::is_regular_file(Root / Name) ? Name.string() : "";
}

bool ParseOptions::isFileSelected(const std::string &File) const {
  auto MatchesGlob = [&](const std::string &Glob) {
    return Glob.starts_with("./") && !Glob.ends_with('/')
               ? matchesPath(Glob.substr(2), File)
               : matchesFile(Glob, File);
  };
  return (IncludeGlobs.empty() ||
          std::ranges::any_of(IncludeGlobs, MatchesGlob)) &&
         std::ranges::none_of(ExcludeGlobs, MatchesGlob);
}

/// Resolves \p File against the current directory, then against the root.
static fs::path resolveFile(const std::string &File,
                            const ParseOptions &Options) {
  for (const fs::path &Path : {fs::absolute(File), Options.Root / File})
    if (fs::is_regular_file(Path))
      return Path;
  throwError("{}: no such file", File);
}

static bool isCFile(const fs::path &File) { return File.extension() == ".c"; }

/// One command for each source file of \p Entry.
static std::vector<CompileCommand> splitBySource(const CompilerCommand &Entry) {
  std::vector<CompileCommand> Commands;
  std::vector<fs::path> Sources = Entry.getSources();
  for (size_t Index : Entry.getInputIndices())
    if (fs::path File = Entry.WorkingDirectory / Entry.Args[Index];
        !isHeader(File) &&
        std::ranges::contains(Sources, Entry.resolvePath(File)))
      Commands.push_back({Entry.WorkingDirectory, File,
                          Entry.getArgumentsFor(Entry.resolvePath(File))});
  return Commands;
}

std::vector<CompileCommand> readDatabase(const fs::path &Database,
                                         const std::vector<std::string> &Files,
                                         const ParseOptions &Options) {
  fs::path Path = fs::is_directory(Database)
                      ? Database / "compile_commands.json"
                      : Database;
  std::map<fs::path, bool> RequestedFiles;
  for (const std::string &File : Files)
    RequestedFiles[fs::canonical(resolveFile(File, Options))] = false;
  std::vector<CompileCommand> Commands;
  for (const CompilerCommand &Entry :
       parseDatabase(readFile(Path), fs::absolute(Path)))
    for (CompileCommand &Command : splitBySource(Entry)) {
      auto It = RequestedFiles.find(Entry.resolvePath(Command.File));
      if (It != RequestedFiles.end())
        It->second = true;
      if (Files.empty() || It != RequestedFiles.end())
        Commands.push_back(std::move(Command));
    }
  for (const auto &[File, IsListed] : RequestedFiles)
    if (!IsListed)
      throwError("{} is not in {}", File.string(), Path.string());
  if (Commands.empty())
    throwError("{} has no C or C++ file", Path.string());
  return Commands;
}

/// The compiler that Make would run for \p File.
static std::vector<std::string> getCompiler(const fs::path &File) {
  const char *Variable = getenv(isCFile(File) ? "CC" : "CXX");
  std::vector<std::string> Arguments =
      splitShellWords(Variable ? Variable : "");
  if (Arguments.empty())
    return {isCFile(File) ? "cc" : "c++"};
  dropLaunchers(Arguments);
  return Arguments;
}

std::vector<CompileCommand>
createCommands(const std::vector<std::string> &Files,
               const std::vector<std::string> &Flags,
               const ParseOptions &Options) {
  std::vector<CompileCommand> Commands;
  for (const std::string &File : Files) {
    fs::path Path = resolveFile(File, Options);
    if (Options.getRelativePath(fs::canonical(Path)).empty())
      throwError("{} is not below the root, {}", File, Options.Root.string());
    CompileCommand &Command =
        Commands.emplace_back(fs::current_path(), Path, getCompiler(Path));
    // One list of flags may serve files of both languages.
    for (const std::string &Flag : Flags)
      if (!Flag.starts_with("-std=") ||
          isCFile(Path) != (Flag.find("++") != std::string::npos))
        Command.Arguments.push_back(Flag);
    Command.Arguments.push_back(Path);
  }
  return Commands;
}

} // namespace fire
