#include "build/BuildSystem.h"

#include "support/Log.h"

#include <algorithm>

namespace fire {

BuildSystem::BuildSystem(BuildWorkspace &Workspace)
    : Workspace(Workspace),
      InterceptedUnits(parseCompilerCommands(Workspace.loadState("units"))) {}

bool BuildSystem::recordCommands() {
  std::vector<CompilerCommand> Commands = Workspace.takeCompilerCommands();
  FailedCommands = Commands;
  std::erase_if(FailedCommands, [](const CompilerCommand &Command) {
    return Command.ExitStatus == 0;
  });
  // A build may ignore errors, but a unit that compiled before must still
  // compile.
  bool HasRegression =
      std::ranges::any_of(FailedCommands, [&](CompilerCommand Command) {
        Command.ExitStatus = 0;
        return std::ranges::contains(InterceptedUnits, Command);
      });

  std::map<std::vector<fs::path>, CompilerCommand> UnitsByFiles;
  Commands.insert_range(Commands.begin(), InterceptedUnits);
  for (CompilerCommand &Command : Commands) {
    std::vector<fs::path> Files = Command.getSources();
    if (Command.ExitStatus != 0 || Files.empty() ||
        !std::ranges::all_of(Files,
                             [](auto &File) { return fs::exists(File); }))
      continue;
    Files.append_range(Command.getOutputs());
    UnitsByFiles[Files] = std::move(Command);
  }
  InterceptedUnits.clear();
  std::string SerializedUnits;
  for (auto &[Files, Unit] : UnitsByFiles)
    SerializedUnits += serializeCompilerCommand(
        InterceptedUnits.emplace_back(std::move(Unit)));
  Workspace.saveState("units", SerializedUnits);
  return !HasRegression;
}

bool BuildSystem::buildProject() {
  std::vector<CompilerCommand> PreviousUnits = InterceptedUnits;
  auto RunAndRecord = [&] {
    bool IsBuilt = runSteps();
    return recordCommands() && IsBuilt;
  };
  Workspace.removeStaleOutputs();
  bool IsIncremental = !Workspace.loadState("started").empty();
  Workspace.saveState("started", "yes");
  bool IsBuilt = RunAndRecord();
  // The build system may have no rule that remakes a removed output, and a
  // command such as `mkdir build && ...` works only once.
  if (IsBuilt ? !Workspace.Record.getStaleOutputs().empty()
              : Workspace.Record.wasStaleOutputNeeded() ||
                    (IsIncremental && FailedCommands.empty())) {
    Workspace.removeBuildOutputs();
    IsBuilt = RunAndRecord();
  }
  UnitsMayBeStale = !AreUnitsFresh || InterceptedUnits != PreviousUnits;
  return IsBuilt;
}

std::vector<CompilerCommand> BuildSystem::findUnits() {
  if (!Workspace.loadState("found").empty()) {
    // The parser needs current generated files. The build may fail, as the
    // rewritten sources are not current.
    if (std::ranges::any_of(Workspace.Record.getStaleOutputs(),
                            isSourceOrHeader))
      buildProject();
    return InterceptedUnits;
  }
  logInfo("running the build to record its compiler commands");
  // These objects are discarded, so do not optimise them.
  std::vector<fs::path> Sources = Workspace.getOriginalSources();
  Workspace.addFlags(Sources, "-O0 -g0");
  bool IsBuilt = buildProject();
  Workspace.addFlags({}, "");
  if (Workspace.Record.getTrace().IncompleteReason.empty())
    Workspace.Record.invalidateDependents(Sources);
  else
    Workspace.removeBuildOutputs();
  if (!IsBuilt && !buildProject())
    Workspace.throwBuildError("the project does not build");
  if (InterceptedUnits.empty())
    Workspace.throwBuildError(
        "the build ran no C or C++ compiler. It must compile the "
        "project, and pass its environment on to GCC or Clang");
  Workspace.saveState("found", "yes");
  AreUnitsFresh = true;
  return InterceptedUnits;
}

std::vector<LinkTarget> BuildSystem::findTargets() {
  return findTracedTargets(Workspace.Record.getTrace(),
                           Workspace.MirrorDirectory);
}

} // namespace fire
