#include "compiler/Toolchain.h"

#include "compiler/WrapperVariables.h"
#include "support/Error.h"
#include "support/Hash.h"
#include "support/Process.h"
#include "support/Serialization.h"
#include "support/Text.h"

#include <climits>

#include <sys/stat.h>

namespace fire {

constexpr std::array NativeMacros{"__linux__", "__LP64__",
                                  FIRE_ARCHITECTURE_MACRO};
/// Android defines NativeMacros too, but has another C library.
constexpr const char *ForeignMacro = "__ANDROID__";
/// The query defines this prefix followed by each operator that exists.
constexpr std::string_view OperatorPrefix = "__fire_operator";

std::string getNativeTargetCondition() {
  std::string Condition = fmt::format("!defined {}", ForeignMacro);
  for (const char *Name : NativeMacros)
    Condition += fmt::format(" && defined {}", Name);
  return Condition;
}

bool Toolchain::isNative() const {
  return !Macros.contains(ForeignMacro) &&
         std::ranges::all_of(NativeMacros, [&](const char *Name) {
           return Macros.contains(Name);
         });
}

long Toolchain::getMacroValue(const std::string &Name) const {
  auto It = Macros.find(Name);
  return It == Macros.end() ? 0 : std::strtol(It->second.c_str(), nullptr, 0);
}

std::string Toolchain::getStandardOption() const {
  using Revision = std::pair<long, const char *>;
  // A draft has a value between those of its predecessor and its final form.
  constexpr auto CRevisions = std::to_array<Revision>({{199409, "89"},
                                                       {199901, "99"},
                                                       {201112, "11"},
                                                       {201710, "17"},
                                                       {202311, "23"},
                                                       {LONG_MAX, "2y"}});
  constexpr auto CxxRevisions = std::to_array<Revision>({{199711, "++98"},
                                                         {201103, "++11"},
                                                         {201402, "++14"},
                                                         {201703, "++17"},
                                                         {202002, "++20"},
                                                         {202302, "++23"},
                                                         {LONG_MAX, "++26"}});
  bool IsCxx = Macros.contains("__cplusplus");
  auto It = std::ranges::lower_bound(
      IsCxx ? std::span<const Revision>(CxxRevisions) : CRevisions,
      getMacroValue(IsCxx ? "__cplusplus" : "__STDC_VERSION__"), {},
      &Revision::first);
  return fmt::format("-std={}{}",
                     Macros.contains("__STRICT_ANSI__") ? "c" : "gnu",
                     It->second);
}

static std::string getFileStamp(const std::string &Path) {
  struct stat Status{};
  if (stat(Path.c_str(), &Status) != 0)
    return "";
  return fmt::format("{} {} {}.{}", Status.st_ino, Status.st_size,
                     Status.st_mtim.tv_sec, Status.st_mtim.tv_nsec);
}

static ProcessResult runPreprocessor(const Toolchain &Compiler,
                                     const std::vector<std::string> &Options,
                                     std::string Input) {
  // The directories in these variables are the user's, not the compiler's.
  ProcessSpec Query{.Args = Compiler.Command,
                    .WorkingDirectory = Compiler.WorkingDirectory,
                    .Environment = {"LC_ALL=C", "CPATH", "C_INCLUDE_PATH",
                                    "CPLUS_INCLUDE_PATH", "DEPENDENCIES_OUTPUT",
                                    "SUNPRO_DEPENDENCIES", WrapperVariable},
                    .Input = std::move(Input)};
  Query.Args.append_range(Options);
  try {
    return runProcess(Query);
  } catch (const Error &Failure) {
    return {.Status = 127, .ErrorOutput = Failure.what()};
  }
}

/// Reads the output of -dM.
static void parseMacros(std::string_view Output, Toolchain &Compiler) {
  constexpr std::string_view Directive = "#define ";
  for (std::string_view Line : splitList(Output, '\n')) {
    if (!Line.starts_with(Directive))
      continue;
    Line.remove_prefix(Directive.size());
    std::string_view Name = Line.substr(0, Line.find_first_of(" ("));
    if (Name.starts_with(OperatorPrefix))
      Compiler.Operators.emplace_back(Name.substr(OperatorPrefix.size()));
    else
      Compiler.Macros.emplace(Name, Line.substr(Name.size()));
  }
}

/// Reads the output of -v.
static void parseSearchList(std::string_view Output, Toolchain &Compiler) {
  constexpr std::string_view TargetLabel = "Target: ";
  bool IsInList = false;
  for (const std::string &Line : splitList(Output, '\n')) {
    if (Line.starts_with(TargetLabel)) {
      Compiler.Target = Line.substr(TargetLabel.size());
    } else if (Line.starts_with("#include <...>") ||
               Line == "End of search list.") {
      IsInList = Line.starts_with('#');
    } else if (IsInList) {
      fs::path Directory =
          fs::weakly_canonical(Compiler.WorkingDirectory / Line);
      Compiler.IncludeDirectories.push_back(Directory);
      // GCC and Clang have this header, and no C library has.
      if (fs::exists(Directory / "varargs.h"))
        Compiler.BuiltinDirectory = Directory;
    }
  }
}

/// The compiler's path, then each path that its -v output names: the programs
/// behind a wrapper script, configuration files and include directories.
static std::vector<std::string> getIdentifyingFiles(const Toolchain &Compiler,
                                                    std::string_view Output) {
  const std::string &Program = Compiler.Command.front();
  std::vector<std::string> Files{Compiler.WorkingDirectory / Program};
  if (const char *SearchPath = getenv("PATH");
      SearchPath && !Program.contains('/'))
    for (const fs::path Directory : splitList(SearchPath, ':'))
      Files.push_back(Directory / Program);
  for (const std::string &Line : splitList(Output, '\n'))
    if (!Line.starts_with("Configured with:"))
      for (const std::string &Word : splitShellWords(Line))
        if (Word.starts_with('/'))
          Files.push_back(Word);
  return Files;
}

static bool hasRelativePath(const std::vector<std::string> &Command) {
  return (Command.front().contains('/') && !Command.front().starts_with('/')) ||
         std::ranges::any_of(Command, [](std::string_view Argument) {
           return Argument.contains("sysroot") || Argument.contains("specs") ||
                  Argument.starts_with("-B") ||
                  Argument.starts_with("--gcc-") ||
                  Argument.starts_with("--config");
         });
}

static uint64_t computeKey(const Toolchain &Compiler) {
  std::string Bytes = serializeValue(Compiler.Command) +
                      serializeValue(Compiler.WorkingDirectory);
  for (const char *Name : {"PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX",
                           "CCC_OVERRIDE_OPTIONS", "CLANG_NO_DEFAULT_CONFIG"})
    if (const char *Value = getenv(Name))
      Bytes += fmt::format(" {}={}", Name, Value);
  return computeStableHash(Bytes);
}

/// Changes when FIRE is rebuilt, as the serialised layout may have changed too.
static std::string getCacheVersion() {
  return getFileStamp(getInstallPrefix() / "bin/fire-rewrite");
}

ToolchainCache::ToolchainCache(fs::path CacheFile)
    : File(std::move(CacheFile)) {
  if (fs::exists(File))
    Entries = deserializeWithChecksum<decltype(Entries)>(readFile(File),
                                                         getCacheVersion());
}

void ToolchainCache::saveCache() {
  std::scoped_lock Lock(Mutex);
  if (std::exchange(IsModified, false) && !File.empty())
    writeFile(File, serializeWithChecksum(Entries, getCacheVersion()));
}

std::expected<const Toolchain *, std::string>
ToolchainCache::getToolchain(const CompilerCommand &Command) {
  Toolchain Compiler{.Command = {Command.Args.front()}};
  Compiler.Command.append_range(getFrontendOptions(Command).Dialect |
                                std::views::join);
  Compiler.Command.insert(
      Compiler.Command.end(),
      {"-E", "-x", getLanguageName(getLanguage(Command)), "-"});
  if (hasRelativePath(Compiler.Command))
    Compiler.WorkingDirectory = Command.WorkingDirectory;
  uint64_t Key = computeKey(Compiler);

  std::scoped_lock Lock(Mutex);
  auto [Validation, IsFirstUse] = ValidationErrors.try_emplace(Key);
  std::string &Failure = Validation->second;
  auto IsUnchanged = [](const auto &Stamp) {
    return getFileStamp(Stamp.first) == Stamp.second;
  };
  if (IsFirstUse &&
      (!Entries.contains(Key) ||
       !std::ranges::all_of(Entries[Key].FileStamps, IsUnchanged))) {
    std::string Input;
    for (std::string_view Name : FeatureTestOperators)
      Input += fmt::format("#ifdef {1}\n#define {0}{1}\n#endif\n",
                           OperatorPrefix, Name);
    ProcessResult Result =
        runPreprocessor(Compiler, {"-dM", "-v", "-w"}, Input);
    parseMacros(Result.Output, Compiler);
    parseSearchList(Result.ErrorOutput, Compiler);
    if (!Result.isSuccess() || Compiler.Target.empty() ||
        Compiler.Macros.empty()) {
      std::vector<std::string> Lines = splitList(Result.ErrorOutput, '\n');
      auto ErrorLine =
          std::ranges::find_if(Lines, [&](const std::string &Line) {
            return Line.contains("error: ") || Lines.size() == 1;
          });
      Failure = ErrorLine == Lines.end()
                    ? "its -v output is not that of GCC or Clang"
                    : *ErrorLine;
    } else {
      Entry &NewEntry = Entries[Key] = {std::move(Compiler)};
      for (const std::string &Path :
           getIdentifyingFiles(NewEntry.Compiler, Result.ErrorOutput))
        NewEntry.FileStamps[Path] = getFileStamp(Path);
      IsModified = true;
    }
  }
  if (!Failure.empty())
    return std::unexpected(Failure);
  return &Entries[Key].Compiler;
}

long ToolchainCache::evaluateFeatureTest(const Toolchain &Compiler,
                                         const std::string &Test) {
  std::scoped_lock Lock(Mutex);
  auto [It, IsNew] =
      Entries.at(computeKey(Compiler)).FeatureTests.try_emplace(Test);
  if (IsNew) {
    ProcessResult Result = runPreprocessor(Compiler, {"-P", "-w"}, Test + '\n');
    It->second =
        Result.isSuccess() ? std::strtol(Result.Output.c_str(), nullptr, 0) : 0;
    IsModified = true;
  }
  return It->second;
}

} // namespace fire
