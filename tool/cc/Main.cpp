// fire-cc wraps a compiler: it adds the runtime's flags, runs the compiler,
// and records the command. The hook starts it as
//   fire-cc REAL_PATH PATH_AS_RUN ARGV0 ARGUMENT...
#include "compiler/CompilerCommand.h"
#include "compiler/Runtime.h"
#include "compiler/ToolNames.h"
#include "compiler/Toolchain.h"
#include "compiler/WrapperVariables.h"
#include "support/WaitStatus.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace fire;

static std::string getEnvironmentVariable(const char *Name) {
  const char *Value = getenv(Name);
  return Value ? Value : "";
}

static bool hasListedSource(const CompilerCommand &Command) {
  std::ostringstream SourceList;
  SourceList << std::ifstream(getEnvironmentVariable(SourcesVariable)).rdbuf();
  return !Command.isConfigureCheck() &&
         std::ranges::any_of(Command.getSources(), [&](const fs::path &Source) {
           return SourceList.view().find('\0' + Source.native() + '\0') !=
                  std::string::npos;
         });
}

/// Whether \p LinkCommand builds for a target that FIRE's runtime supports.
static bool isNativeLink(const CompilerCommand &LinkCommand) {
  ToolchainCache Toolchains(getEnvironmentVariable(ToolchainCacheVariable));
  auto Compiler = Toolchains.getToolchain(LinkCommand);
  Toolchains.saveCache();
  return !Compiler || (*Compiler)->isNative();
}

static std::vector<std::string> getExtraFlags(const CompilerCommand &Command,
                                              bool IsClang) {
  std::vector<std::string> Flags;
  if (Command.isCompilation() && hasListedSource(Command))
    for (const std::string &Flag :
         splitShellWords(getEnvironmentVariable(FlagsVariable))) {
      std::string_view CompilerPrefix = IsClang ? "clang:" : "gcc:";
      if (!Flag.starts_with(IsClang ? "gcc:" : "clang:"))
        Flags.push_back(Flag.substr(
            Flag.starts_with(CompilerPrefix) ? CompilerPrefix.size() : 0));
    }
  fs::path Prefix = getEnvironmentVariable(RuntimeVariable);
  if (Prefix.empty())
    return Flags;
  if (!Command.getSources().empty())
    Flags.append_range(getRuntimeIncludeFlags(Prefix));
  if (Command.isLink() && !Command.isConfigureCheck() && isNativeLink(Command))
    std::ranges::copy(getRuntimeLinkFlags(Command, Prefix),
                      std::back_inserter(Flags));
  return Flags;
}

/// A build that uses absolute paths can write outside the mirror.
static bool writesToUsersTree(const CompilerCommand &Command) {
  std::string Root = getEnvironmentVariable(RootVariable);
  return !Root.empty() && Command.isCompilation() &&
         std::ranges::any_of(Command.getOutputs(), [&](const fs::path &Output) {
           return Output.native().starts_with(Root + '/') &&
                  !Output.native().starts_with(
                      getEnvironmentVariable(ResultsVariable) + '/');
         });
}

static void recordCommand(CompilerCommand Command) {
  std::string File = getEnvironmentVariable(RecordVariable);
  if (File.empty() || !Command.isCompilation() || Command.isConfigureCheck())
    return;
  // The command is replayed without the build's environment, so convert these
  // variables to options.
  for (auto [Name, Option] : {std::pair{"CPATH", "-I"},
                              {"C_INCLUDE_PATH", "-isystem"},
                              {"CPLUS_INCLUDE_PATH", "-isystem"}}) {
    std::istringstream Directories(getEnvironmentVariable(Name));
    for (std::string Directory; std::getline(Directories, Directory, ':');)
      Command.Args.insert(Command.Args.end(),
                          {Option, Directory.empty() ? "." : Directory});
  }
  // Use a single write, as other compilers append concurrently.
  std::string Text = serializeCompilerCommand(Command);
  int Fd = open(File.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0666);
  if (write(Fd, Text.data(), Text.size()) != ssize_t(Text.size())) {
    fmt::print(stderr, "fire-cc: cannot write {}: {}\n", File, strerror(errno));
    exit(1);
  }
}

/// The library is beside the hook, which LD_PRELOAD names.
static void preloadRedirectLibrary() {
  constexpr std::string_view HookName = "libfire-hook.so";
  std::string Libraries = getEnvironmentVariable("LD_PRELOAD");
  if (size_t Offset = Libraries.find(HookName); Offset != Libraries.npos)
    setenv("LD_PRELOAD",
           Libraries.replace(Offset, HookName.size(), "libfire-redirect.so")
               .c_str(),
           1);
}

int main(int Argc, char **Argv) {
  if (Argc < 4) {
    fmt::print(stderr, "fire-cc: only FIRE's builds run this program\n");
    return 2;
  }
  const char *Program = Argv[1];
  CompilerCommand Command{fs::current_path(), {Argv + 3, Argv + Argc}};
  // Clang infers the language from the name of the symlink that started it.
  Command.Args[0] = isCompiler(Argv[2]) || strstr(Argv[2], "++")
                        ? (Command.WorkingDirectory / Argv[2]).native()
                        : Program;
  expandResponseFiles(Command);
  if (isLinter(Program) && hasListedSource(Command))
    return 0;
  std::vector<std::string> Flags;
  if (isCompiler(Program)) {
    if (writesToUsersTree(Command)) {
      fmt::print(stderr,
                 "fire: the build would write {}, which is not in FIRE's copy; "
                 "make its paths relative\n",
                 Command.getOutputs().front().native());
      return 1;
    }
    Flags = getExtraFlags(Command, matchesToolName(Program, "clang") ||
                                       matchesToolName(Program, "clang++"));
  }

  std::vector<char *> Args(Argv + 3, Argv + Argc);
  auto End = std::ranges::find(Args, std::string_view("--"));
  // The scanner's `--` precedes the command of the compiler.
  if (std::string Prefix = getEnvironmentVariable(RuntimeVariable);
      isModuleScanner(Program) && End != Args.end() && !Prefix.empty()) {
    Flags = getRuntimeIncludeFlags(Prefix);
    End = Args.end();
  }
  for (std::string &Flag : Flags)
    End = Args.insert(End, Flag.data()) + 1;
  Args.push_back(nullptr);
  unsetenv(WrapperVariable);
  if (getenv(MirrorVariable))
    preloadRedirectLibrary();
  pid_t ChildPid = 0;
  if (int SpawnError = posix_spawn(&ChildPid, Program, nullptr, nullptr,
                                   Args.data(), environ)) {
    fmt::print(stderr, "fire-cc: cannot run {}: {}\n", Program,
               strerror(SpawnError));
    return 127;
  }
  int Status = 0;
  while (waitpid(ChildPid, &Status, 0) < 0)
    if (errno != EINTR)
      return 1;
  Command.ExitStatus = WaitStatus(Status).getShellStatus();
  if (isCompiler(Program))
    recordCommand(Command);
  return Command.ExitStatus;
}
