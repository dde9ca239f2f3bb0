#include "cmake/TargetBuildGraph.h"

#include "build/IncludeGraph.h"
#include "compiler/Database.h"
#include "mirror/SourceMirror.h"
#include "support/Error.h"
#include "support/Hash.h"
#include "support/Process.h"
#include "support/Text.h"

#include <algorithm>

namespace fire {

fs::path getLinkRecordPath(const fs::path &BinaryDirectory,
                           const fs::path &ArtifactPath) {
  return BinaryDirectory / "CMakeFiles/fire-links" /
         std::to_string(computeStableHash(ArtifactPath.native()));
}

bool TargetBuildGraph::addArtifact(
    const fs::path &File, const std::map<fs::path, CompilerCommand> &Units) {
  if (Artifacts.contains(File))
    return true;
  Artifact Node;
  if (auto Unit = Units.find(File); Unit != Units.end()) {
    Node = {.Command = Unit->second, .IsObject = true};
  } else if (fs::exists(getLinkRecordPath(BinaryDirectory, File))) {
    Node.Command = parseCompilerCommands(
                       readFile(getLinkRecordPath(BinaryDirectory, File)))
                       .at(0);
    for (size_t InputIndex : Node.Command.getInputIndices())
      if (fs::path Input =
              Node.Command.resolvePath(Node.Command.Args[InputIndex]);
          Input != File && addArtifact(Input, Units))
        Node.Inputs.push_back(Input);
  } else if (File.extension() == ".a" && fs::exists(File)) {
    // An archive stores only the file name of each member, so compare contents.
    std::string Bytes = readFile(File);
    std::vector<std::string> Members =
        splitList(runProcess({{"ar", "t", File}}).Output, '\n');
    for (const auto &[Object, Unit] : Units)
      if (std::ranges::count(Members, Object.filename().native()) &&
          fs::exists(Object) && Bytes.find(readFile(Object)) != Bytes.npos) {
        addArtifact(Object, Units);
        Node.Inputs.push_back(Object);
        Members.erase(std::ranges::find(Members, Object.filename().native()));
      }
  }
  if (!Node.IsObject && Node.Inputs.empty())
    return false;
  Artifacts[File] = std::move(Node);
  return true;
}

TargetBuildGraph::TargetBuildGraph(fs::path RootPath, fs::path BinaryPath,
                                   fs::path ProgramPath)
    : Root(std::move(RootPath)), BinaryDirectory(std::move(BinaryPath)),
      Program(std::move(ProgramPath)) {
  fs::path Database = BinaryDirectory / "compile_commands.json";
  std::map<fs::path, CompilerCommand> Units;
  for (CompilerCommand &Unit : parseDatabase(readFile(Database), Database))
    Units[Unit.getOutputs().front()] = Unit;
  if (!addArtifact(Program, Units))
    throwError("{}: no link command is recorded; delete the file and rebuild",
               Program.string());

  IncludeGraph Graph(Root);
  if (!isWithinDirectory(BinaryDirectory, Root))
    Graph.addDirectory(BinaryDirectory);
  for (auto &[File, Node] : Artifacts)
    if (Node.IsObject)
      for (const fs::path SourceFile : Graph.getTransitiveFiles(Node.Command))
        if (isWithinDirectory(SourceFile, Root))
          (isGenerated(SourceFile) ? GeneratedFiles : Node.Files)
              .insert(SourceFile.lexically_relative(Root));
}

bool TargetBuildGraph::isGenerated(const fs::path &Path) const {
  if (!isWithinDirectory(Root, BinaryDirectory) ||
      !isWithinDirectory(Path, Root))
    return isWithinDirectory(Path, BinaryDirectory);
  return Path.native().find("/CMakeFiles/", Root.native().size()) !=
         std::string::npos;
}

} // namespace fire
