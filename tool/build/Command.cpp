// Runs a build that the user specifies as a shell command, such as Make,
// Autotools or Meson.
#include "build/BuildSystem.h"
#include "compiler/ToolNames.h"
#include "mirror/TreeScan.h"
#include "support/Text.h"

#include <algorithm>
#include <ranges>

namespace fire {
namespace {

class CommandBuild : public BuildSystem {
public:
  CommandBuild(BuildWorkspace &Workspace, std::string Command)
      : BuildSystem(Workspace), Command(std::move(Command)) {}

private:
  bool runSteps() override {
    if (!Workspace.runStep(makeRelocatedShellArgs(Command),
                           Workspace.MirrorDirectory)) {
      diagnoseMissingBuildDirectory();
      return false;
    }
    buildTestPrograms();
    return buildMesonTests();
  }

  /// Since Meson 1.7, the default target omits programs that only tests need.
  bool buildMesonTests() {
    fs::path Directory = Workspace.MirrorDirectory;
    for (const std::string &Step :
         splitList(Workspace.Request.TestCommand, '&')) {
      std::vector<std::string> Words = splitShellWords(
          relocatePaths(Step, Workspace.Root, Workspace.MirrorDirectory));
      if (Words.size() == 2 && Words[0] == "cd")
        Directory /= Words[1];
      if (!std::ranges::contains(Words, "test") ||
          std::ranges::none_of(Words, [](const std::string &Word) {
            return matchesToolName(Word, "meson") ||
                   matchesToolName(Word, "ninja");
          }))
        continue;
      fs::path BuildDirectory = Directory;
      for (auto [Option, Value] : Words | std::views::pairwise)
        if (Option == "-C")
          BuildDirectory /= Value;
      if (fs::exists(BuildDirectory / "meson-private") &&
          !Workspace.runStep(
              {"meson", "compile", "--ninja-args=meson-test-prereq"},
              BuildDirectory))
        return false;
    }
    return true;
  }

  /// A configured build directory refers to the user's source tree, so it is
  /// not mirrored. Throws if Command depends on one.
  void diagnoseMissingBuildDirectory() const {
    for (const std::string &Word : splitShellWords(Command))
      for (const char *Cache : {"CMakeCache.txt", "meson-private"})
        if (std::error_code ErrorCode;
            fs::exists(Workspace.Root / Word / Cache, ErrorCode) &&
            !fs::exists(Workspace.MirrorDirectory / Word / Cache, ErrorCode))
          throwError("the build directory '{}' is not configured in FIRE's "
                     "copy of the project; begin the build command with the "
                     "step that configures it",
                     Word);
  }

  std::vector<std::string>
  makeRelocatedShellArgs(const std::string &Line) const {
    return makeShellArgs(
        relocatePaths(Line, Workspace.Root, Workspace.MirrorDirectory));
  }

  /// `make check` compiles programs before it runs tests. Compiling them here
  /// exposes their units to the rewriter and avoids a compilation in each
  /// experiment. The test command builds any that remain.
  void buildTestPrograms() {
    // Some Makefiles run tests despite these options, and the tests of a mutant
    // must not run here.
    if (Workspace.CpuLimitSeconds)
      return;
    for (const std::string &Step :
         splitList(Workspace.Request.TestCommand, '&')) {
      if (!Step.starts_with("make ") ||
          Step.find_first_of(";|<>\n") != Step.npos)
        return;
      if (fs::exists(Workspace.MirrorDirectory / "Makefile.am"))
        Workspace.runStep(makeRelocatedShellArgs(Step + " TESTS="),
                          Workspace.MirrorDirectory);
      else
        compileFromDryRun(Workspace
                              .runAndCapture(makeRelocatedShellArgs(
                                                 "LC_ALL=C " + Step + " -n -w"),
                                             Workspace.MirrorDirectory)
                              .Output);
    }
  }

  /// Runs the compile, archive and link commands in Make's \p DryRunOutput.
  void compileFromDryRun(std::string DryRunOutput) {
    for (size_t Offset = 0;
         (Offset = DryRunOutput.find("\\\n", Offset)) != DryRunOutput.npos;)
      DryRunOutput.erase(Offset, 2);
    std::vector<fs::path> DirectoryStack{Workspace.MirrorDirectory};
    for (const std::string &Line : splitList(DryRunOutput, '\n')) {
      if (size_t Offset = Line.find(": Entering directory ");
          Offset != Line.npos) {
        size_t Start = Line.find('/', Offset);
        DirectoryStack.emplace_back(
            Line.substr(Start, Line.size() - 1 - Start));
      } else if (Line.find(": Leaving directory ") != Line.npos) {
        DirectoryStack.resize(std::max<size_t>(DirectoryStack.size() - 1, 1));
      } else if (isBuildCommand(splitShellWords(Line)) &&
                 !Workspace.runStep(
                     makeShellArgs(Line.substr(
                         0, std::min(Line.find(" && "), Line.find("; ")))),
                     DirectoryStack.back())) {
        return;
      }
    }
  }

  static bool isBuildCommand(const std::vector<std::string> &Words) {
    const std::string &Tool = Words[Words.size() > 1 && Words[0] == "ccache"];
    return isCompiler(Tool) || matchesToolName(Tool, "ar") ||
           matchesToolName(Tool, "ranlib") ||
           (Tool == "mkdir" && Words.size() > 1 && Words[1] == "-p");
  }

  std::string Command;
};

} // namespace

std::unique_ptr<BuildSystem> makeCommandBuild(BuildWorkspace &Workspace,
                                              const std::string &Command) {
  return std::make_unique<CommandBuild>(Workspace, Command);
}

} // namespace fire
