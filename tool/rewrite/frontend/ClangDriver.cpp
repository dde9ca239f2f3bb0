#include "rewrite/frontend/ClangDriver.h"

#include "clang/Frontend/FrontendActions.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <ranges>

using namespace clang;

namespace fire {
namespace {

const fs::path ClangHeaders = fs::path(FIRE_CLANG_RESOURCES) / "include";

/// Hides each of the compiler's own headers that Clang has too. Clang cannot
/// parse GCC's <stdatomic.h> or intrinsics, which #include_next would reach.
/// The rest, such as <quadmath.h>, stay visible.
class BuiltinHeaderFilter : public llvm::vfs::ProxyFileSystem {
public:
  explicit BuiltinHeaderFilter(const Toolchain *Compiler)
      : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()) {
    if (Compiler && !Compiler->BuiltinDirectory.empty() &&
        Compiler->BuiltinDirectory != fs::weakly_canonical(ClangHeaders))
      Prefix = Compiler->BuiltinDirectory + '/';
  }

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Path) override {
    if (isHidden(Path.str()))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(Path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override {
    if (isHidden(Path.str()))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  bool isHidden(StringRef Path) const {
    return !Prefix.empty() && Path.consume_front(Prefix) &&
           fs::is_regular_file(ClangHeaders / Path.str());
  }

  std::string Prefix;
};

/// Whether Clang parses an empty file with \p Arguments.
bool acceptsArguments(std::vector<std::string> Arguments) {
  struct ErrorCounter : DiagnosticConsumer {
  } Diagnostics;
  Arguments.insert(Arguments.end(), {"-fno-caret-diagnostics", "/dev/null"});
  return runClang({"/", Arguments},
                  *tooling::newFrontendActionFactory<SyntaxOnlyAction>(),
                  Diagnostics) &&
         Diagnostics.getNumErrors() == 0;
}

/// Returns \p BaseArguments, followed by the \p Options that Clang accepts.
std::vector<std::string>
appendAcceptedOptions(const std::vector<std::string> &BaseArguments,
                      const std::vector<CompilerOption> &Options) {
  static std::mutex Mutex;
  static std::map<std::vector<std::string>, std::vector<std::string>> Results;
  std::vector<std::string> AllArguments = BaseArguments;
  AllArguments.append_range(Options | std::views::join);
  std::scoped_lock Lock(Mutex);
  auto [It, IsNew] = Results.try_emplace(AllArguments, AllArguments);
  std::vector<std::string> &AcceptedArguments = It->second;
  if (IsNew && !Options.empty() && !acceptsArguments(AllArguments)) {
    AcceptedArguments = BaseArguments;
    for (const CompilerOption &Option : Options) {
      AcceptedArguments.append_range(Option);
      if (!acceptsArguments(AcceptedArguments))
        AcceptedArguments.resize(AcceptedArguments.size() - Option.size());
    }
  }
  return AcceptedArguments;
}

void appendSystemHeaders(const Toolchain &Compiler,
                         std::vector<std::string> &Arguments) {
  auto AppendDirectory = [&](const std::string &Directory) {
    Arguments.insert(Arguments.end(),
                     {"-Xclang", "-internal-isystem", "-Xclang", Directory});
  };
  for (const std::string &Directory : Compiler.IncludeDirectories) {
    if (Directory == Compiler.BuiltinDirectory)
      AppendDirectory(ClangHeaders);
    AppendDirectory(Directory);
  }
}

} // namespace

ClangCommand translateCommand(const CompileCommand &Command,
                              const Toolchain *Compiler,
                              bool PrecompilesModule) {
  CompilerCommand OriginalInvocation{Command.Directory, Command.Arguments};
  FrontendOptions Options = getFrontendOptions(OriginalInvocation);
  // What GCC only warns about, or evaluates within its default limits, must not
  // stop Clang.
  std::vector<std::string> Arguments{
      "clang",
      "-fsyntax-only",
      std::string("-resource-dir=") + FIRE_CLANG_RESOURCES,
      "-Wno-everything",
      "-ferror-limit=0",
      "-fconstexpr-steps=33554432",
      "-x",
      getLanguageName(getLanguage(OriginalInvocation))};
  if (Compiler)
    Arguments.insert(Arguments.end(), {"--no-default-config", "-nostdinc",
                                       "--target=" + Compiler->Target,
                                       Compiler->getStandardOption()});
  // The toolchain already reflects the options for the standard and the system
  // root. To Clang, GCC's -fmodules would mean modules made from headers.
  std::erase_if(Options.Dialect, [&](const CompilerOption &Option) {
    StringRef Name = Option.front();
    return Name.starts_with("-fmodules") ||
           (Compiler && !Name.starts_with("-f") && !Name.starts_with("-m") &&
            !Name.starts_with("-O") && Name != "-pthread" &&
            Name != "-trigraphs");
  });
  Options.Dialect.append_range(Options.ClangInternal);
  Arguments = appendAcceptedOptions(Arguments, Options.Dialect);
  for (const CompilerOption &Option : Options.Preprocessor)
    for (const std::string &Argument : Option) {
      // The driver would replace the header by the compiler's precompiled one.
      if (Option.front().starts_with("-include"))
        Arguments.emplace_back("-Xclang");
      Arguments.push_back(Argument);
    }
  if (Compiler)
    appendSystemHeaders(*Compiler, Arguments);
  if (PrecompilesModule)
    Arguments.insert(Arguments.end(), {"-x", "c++-module"});
  Arguments.push_back(Command.File);
  return {Command.Directory, std::move(Arguments), Compiler};
}

bool runClang(const ClangCommand &Command, tooling::ToolAction &Action,
              DiagnosticConsumer &Diagnostics) {
  llvm::CrashRecoveryContext::Enable();
  auto FileSystem =
      llvm::makeIntrusiveRefCnt<BuiltinHeaderFilter>(Command.Compiler);
  // If the directory no longer exists, absolute paths still resolve.
  std::ignore =
      FileSystem->setCurrentWorkingDirectory(Command.Directory.string());
  auto Files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), FileSystem);
  tooling::ToolInvocation Driver(Command.Arguments, &Action, Files.get(),
                                 std::make_shared<PCHContainerOperations>());
  Driver.setDiagnosticConsumer(&Diagnostics);
  return llvm::CrashRecoveryContext().RunSafely([&] { Driver.run(); });
}

} // namespace fire
