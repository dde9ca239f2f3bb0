// Builds a project that has only a compile_commands.json. FIRE runs its
// commands. The file has no link commands, so FIRE links one program for each
// unit that defines main.
#include "build/BuildSystem.h"
#include "compiler/Database.h"
#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"
#include "support/Log.h"
#include "support/Text.h"

namespace fire {
namespace {

class DatabaseBuild : public BuildSystem {
public:
  DatabaseBuild(BuildWorkspace &Workspace, const fs::path &File)
      : BuildSystem(Workspace), Commands(parseDatabase(readFile(File), File)) {
    for (CompilerCommand &Command : Commands) {
      if (!isWithinDirectory(Command.WorkingDirectory, Workspace.Root))
        throwError("{}: a command runs in {}, outside the project; regenerate "
                   "the file, or specify the build command with --build",
                   File.string(), Command.WorkingDirectory.string());
      Command.WorkingDirectory =
          relocatePaths(Command.WorkingDirectory.native(), Workspace.Root,
                        Workspace.MirrorDirectory);
      for (std::string &Argument : Command.Args)
        Argument =
            relocatePaths(Argument, Workspace.Root, Workspace.MirrorDirectory);
    }
  }

private:
  bool runSteps() override {
    for (const CompilerCommand &Command : Commands) {
      fs::path Output = Command.getOutputs().front();
      if (fs::exists(Output) &&
          fs::last_write_time(Output) >
              fs::last_write_time(Command.getSources().front()))
        continue;
      fs::create_directories(Command.WorkingDirectory);
      if (isWithinDirectory(Output, Workspace.WorkspaceDirectory))
        fs::create_directories(Output.parent_path());
      if (!Workspace.runStep(Command.Args, Command.WorkingDirectory))
        return false;
    }
    linkPrograms();
    return true;
  }

  bool definesMain(const fs::path &Object) const {
    std::string Symbols =
        Workspace.runAndCapture({"nm", "-g", Object}, Workspace.MirrorDirectory)
            .Output;
    return Symbols.find(" T main\n") != std::string::npos;
  }

  /// A link failure is only a warning: a program that needs an external library
  /// cannot link here, but the tests may not need it or may link it themselves.
  void linkPrograms() {
    fs::path Archive = Workspace.WorkspaceDirectory / "units.a";
    std::vector<std::string> ArchiveArgs{"ar", "qcs", Archive};
    std::vector<const CompilerCommand *> MainUnits;
    std::string Libraries = "-lm";
    for (const CompilerCommand &Command : Commands) {
      if (Command.getSources().front().extension() != ".c")
        Libraries = "-lstdc++";
      if (Command.isLink() || isHeader(Command.getSources().front()))
        continue;
      if (definesMain(Command.getOutputs().front()))
        MainUnits.push_back(&Command);
      else
        ArchiveArgs.push_back(Command.getOutputs().front());
    }
    fs::remove(Archive);
    Workspace.runStep(ArchiveArgs, Workspace.MirrorDirectory);
    for (const CompilerCommand *MainUnit : MainUnits) {
      fs::path Program = MainUnit->getSources().front().replace_extension();
      if (!isWithinDirectory(Program, Workspace.WorkspaceDirectory) ||
          (fs::exists(Program) && !isBuildArtifact(Program)))
        continue;
      std::vector<std::string> LinkArgs{
          MainUnit->Args[0], MainUnit->getOutputs().front(),
          Archive,           "-o",
          Program,           "-pthread",
          Libraries,         "-lm"};
      for (const std::string &Flag : MainUnit->Args)
        if (Flag.starts_with("-f") || Flag.starts_with("-stdlib") ||
            Flag == "--coverage")
          LinkArgs.push_back(Flag);
      fs::remove(Program);
      if (!Workspace.runStep(LinkArgs, Workspace.MirrorDirectory))
        logInfo("warning: {} does not link; see {}",
                Program.filename().native(), Workspace.LogFile.native());
    }
  }

  std::vector<CompilerCommand> Commands;
};

} // namespace

std::unique_ptr<BuildSystem> makeDatabaseBuild(BuildWorkspace &Workspace,
                                               const fs::path &Database) {
  return std::make_unique<DatabaseBuild>(Workspace, Database);
}

} // namespace fire
