// Reruns the commands of a TargetBuildGraph for the artifacts that depend on
// changed files.
#include "cmake/TargetBuildGraph.h"
#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"
#include "support/Error.h"
#include "support/Hash.h"
#include "support/Process.h"
#include "support/Text.h"

#include <algorithm>

namespace fire {
namespace {

struct BuildStepError {
  std::string Messages;
};

std::string formatModificationTime(const fs::path &File) {
  return std::to_string(fs::last_write_time(File).time_since_epoch().count());
}

class Rebuilder {
public:
  Rebuilder(const TargetBuildGraph &Graph, const RebuildRequest &Request)
      : Graph(Graph), Request(Request) {}

  /// Returns the rebuilt counterpart of \p Original, or \p Original if it
  /// depends on no changed file.
  fs::path rebuildArtifact(const fs::path &Original) {
    if (auto It = RebuiltPaths.find(Original); It != RebuiltPaths.end())
      return It->second;
    const TargetBuildGraph::Artifact &Artifact = Graph.Artifacts.at(Original);
    // The signature includes the modification time of Original, which CMake
    // rebuilds when a flag or a header changes.
    std::string Signature;
    for (const std::string &File : Artifact.Files)
      if (Request.ChangedFiles.contains(File))
        Signature += fmt::format(
            "{} ", computeStableHash(readFile(Request.MirrorDirectory / File)));
    for (const fs::path &Input : Artifact.Inputs)
      if (fs::path RebuiltPath = rebuildArtifact(Input); RebuiltPath != Input)
        Signature += formatModificationTime(RebuiltPath) + ' ';
    if (Signature.empty() && Original != Graph.Program)
      return RebuiltPaths[Original] = Original;
    Signature += formatModificationTime(Original);

    std::string Key = std::to_string(computeStableHash(Original.native()));
    fs::path StampFile = Request.ObjectDirectory / (Key + ".made");
    fs::path RebuiltPath =
        Original == Graph.Program
            ? Request.Program
            : Request.ObjectDirectory / Key / Original.filename();
    if (fs::exists(RebuiltPath) && fs::exists(StampFile) &&
        readFile(StampFile) == Signature)
      return RebuiltPaths[Original] = RebuiltPath;
    fs::create_directories(RebuiltPath.parent_path());
    fs::remove(StampFile);
    fs::remove(RebuiltPath);
    if (Artifact.IsObject)
      compileObject(Artifact.Command, RebuiltPath);
    else if (Artifact.Command.Args.empty())
      rebuildArchive(Original, Artifact.Inputs, RebuiltPath);
    else
      linkBinary(Artifact.Command, RebuiltPath);
    writeFile(StampFile, Signature);
    return RebuiltPaths[Original] = RebuiltPath;
  }

private:
  static void runStep(const std::vector<std::string> &Args,
                      const fs::path &WorkingDirectory) {
    if (ProcessResult Result = runProcess({Args, WorkingDirectory});
        !Result.isSuccess())
      throw BuildStepError{Result.ErrorOutput + Result.Output + Args[0] +
                           " failed\n"};
  }

  static void setOutput(CompilerCommand &Command, const fs::path &Output) {
    std::ranges::find(Command.Args, "-o")[1] = Output;
  }

  /// Returns the path through which the compiler reads the mirror's version of
  /// \p Path.
  std::string mapToMirror(const fs::path &Path,
                          const fs::path &ScratchDirectory) const {
    if (!Graph.isGenerated(Path))
      return relocatePaths(Path.native(), Graph.Root, Request.MirrorDirectory);
    // A unity source and a precompiled header include by absolute path.
    if (!fs::is_regular_file(Path) ||
        Path.native().find("/CMakeFiles/") == std::string::npos)
      return Path;
    std::string Text;
    for (const std::string &Line : splitList(readFile(Path), '\n')) {
      size_t QuoteOffset = Line.find("\"/");
      Text +=
          Line.starts_with("#include") && QuoteOffset != Line.npos
              ? fmt::format("#include \"{}\"\n",
                            mapToMirror(fs::weakly_canonical(Line.substr(
                                            QuoteOffset + 1,
                                            Line.rfind('"') - QuoteOffset - 1)),
                                        ScratchDirectory))
              : Line + '\n';
    }
    writeFile(ScratchDirectory / Path.filename(), Text);
    return ScratchDirectory / Path.filename();
  }

  void compileObject(CompilerCommand Command, const fs::path &Object) const {
    std::vector<std::string> &Args = Command.Args;
    // The precompiled header contains the original text.
    if (auto Pch = std::ranges::find(Args, "-include-pch"); Pch != Args.end())
      Args.erase(Pch - 1, Pch + 3);
    setOutput(Command, "object");
    for (size_t I = 1; I < Args.size(); ++I) {
      size_t Start = Args[I].starts_with("-I/") ? 2 : 0;
      if (Args[I][Start] == '/')
        Args[I] = Args[I].substr(0, Start) +
                  mapToMirror(Command.resolvePath(Args[I].substr(Start)),
                              Object.parent_path());
    }
    setOutput(Command, Object);
    Args.insert(Args.end(), Request.CompileFlags.begin(),
                Request.CompileFlags.end());
    Args.push_back(fmt::format("-ffile-prefix-map={}={}",
                               Request.MirrorDirectory.native(),
                               Graph.Root.native()));
    runStep(Args, Command.WorkingDirectory);
  }

  void rebuildArchive(const fs::path &Original,
                      const std::vector<fs::path> &Objects,
                      const fs::path &Archive) {
    fs::copy_file(Original, Archive);
    std::vector<std::string> RemoveArgs{"ar", "d", Archive},
        AppendArgs{"ar", "qs", Archive};
    for (const fs::path &Object : Objects) {
      RemoveArgs.push_back(Object.filename());
      AppendArgs.push_back(rebuildArtifact(Object));
    }
    runStep(RemoveArgs, Request.ObjectDirectory);
    runStep(AppendArgs, Request.ObjectDirectory);
  }

  void linkBinary(CompilerCommand Command, const fs::path &Output) {
    std::vector<std::string> &Args = Command.Args;
    for (size_t InputIndex : Command.getInputIndices())
      if (fs::path Input = Command.resolvePath(Args[InputIndex]);
          RebuiltPaths.contains(Input))
        Args[InputIndex] = RebuiltPaths[Input];
    setOutput(Command, Output);
    // Do not overwrite the dependency file of the original link.
    auto Option = std::ranges::find_if(Args, [](const std::string &Arg) {
      return Arg.contains("--dependency-file=");
    });
    if (Option != Args.end())
      Args.erase(Option - (Option[-1] == "-Xlinker"), Option + 1);
    // DT_RPATH, unlike DT_RUNPATH, also applies to transitive dependencies.
    // This entry precedes the directories of the original libraries.
    fs::path LibraryDirectory = Request.ObjectDirectory / "lib";
    Args.insert(Args.begin() + 1, {"-Wl,--disable-new-dtags", "-Xlinker",
                                   "-rpath", "-Xlinker", LibraryDirectory});
    Args.insert(Args.end(), Request.LinkFlags.begin(), Request.LinkFlags.end());
    runStep(Args, Command.WorkingDirectory);
    for (std::string_view Arg : Args)
      if (std::string_view Option = "-Wl,-soname,"; Arg.starts_with(Option)) {
        fs::path Name = LibraryDirectory / Arg.substr(Option.size());
        fs::create_directories(LibraryDirectory);
        fs::remove(Name);
        fs::create_symlink(Output, Name);
      }
  }

  const TargetBuildGraph &Graph;
  const RebuildRequest &Request;
  std::map<fs::path, fs::path> RebuiltPaths;
};

} // namespace

std::string rebuildProgram(const TargetBuildGraph &Graph,
                           const RebuildRequest &Request) {
  fs::create_directories(Request.ObjectDirectory);
  try {
    Rebuilder(Graph, Request).rebuildArtifact(Graph.Program);
    return {};
  } catch (const BuildStepError &Failure) {
    fs::remove(Request.Program);
    return relocatePaths(Failure.Messages, Request.MirrorDirectory, Graph.Root);
  }
}

} // namespace fire
