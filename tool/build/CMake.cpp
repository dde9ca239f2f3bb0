// Builds a CMake project. With Ninja, the units are known before compilation.
// If Ninja cannot build the project, its compiler commands are intercepted as
// in a Make build.
#include "build/BuildSystem.h"
#include "build/CMakeConfigure.h"
#include "build/IncludeGraph.h"
#include "compiler/Database.h"
#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"
#include "support/Text.h"

#include <algorithm>

namespace fire {
namespace {

class CMakeBuild : public BuildSystem {
public:
  explicit CMakeBuild(BuildWorkspace &Workspace) : BuildSystem(Workspace) {
    BinaryDirectory = Workspace.MirrorDirectory.parent_path() / "build";
  }

  std::vector<CompilerCommand> findUnits() override {
    configureProject();
    if (NinjaPath.empty())
      return BuildSystem::findUnits();
    Workspace.removeStaleOutputs();
    configureProject();
    if (!regenerateBuildFiles())
      Workspace.throwBuildError("CMake cannot configure the project");
    std::vector<std::string> Targets{getNinjaFile()};
    std::set<std::string> RequiredFiles = getRequiredFiles();
    // These are the generated files that must exist before each target
    // compiles.
    for (const std::string &Name : RequiredFiles)
      if (Name.starts_with("cmake_object_order_depends_target_"))
        Targets.push_back(Name);
    bool IsGenerated = runNinja(Targets);
    recordCommands();
    if (!IsGenerated) {
      if (tryFallBackToMake())
        return findUnits();
      Workspace.throwBuildError("the project does not build");
    }
    std::vector<CompilerCommand> Units = parseDatabase(
        runNinjaTool({"compdb", "-x"}), BinaryDirectory / getNinjaFile());
    std::erase_if(Units, [&](const CompilerCommand &Unit) {
      std::vector<std::string> OutputOptions = Unit.getOptionValues("-o");
      return OutputOptions.empty() ||
             !RequiredFiles.contains(OutputOptions.back());
    });
    // A custom command or an external project may compile other sources.
    std::set<fs::path> Sources;
    for (const CompilerCommand &Unit : Units)
      Sources.insert_range(Unit.getSources());
    for (const CompilerCommand &Unit : InterceptedUnits)
      if (!Sources.contains(Unit.getSources().front()))
        Units.push_back(Unit);
    return Units;
  }

  std::vector<LinkTarget> findTargets() override {
    return Model->getTargets(Configuration, Workspace.MirrorDirectory);
  }

private:
  bool runSteps() override {
    configureProject();
    bool IsBuilt = NinjaPath.empty()
                       ? runMake()
                       : regenerateBuildFiles() && runNinja(getBuildTargets());
    if (!IsBuilt && !NinjaPath.empty() && tryFallBackToMake())
      return runSteps();
    if (IsBuilt) {
      linkTree();
      linkPrograms();
    }
    return IsBuilt;
  }

  bool runMake() {
    // Make builds one target at a time. Build "all" first, so that CMake
    // regenerates before the test targets are selected.
    auto BuildTargets = [&](std::vector<std::string> Targets) {
      Targets.insert(Targets.begin(), {"cmake", "--build", ".", "--parallel",
                                       getJobCount(), "--target"});
      return Workspace.runStep(Targets, BinaryDirectory);
    };
    if (!BuildTargets({"all"}))
      return false;
    loadModel();
    std::vector<std::string> Targets = getTestTargets();
    return Targets.empty() || BuildTargets(Targets);
  }

  std::string getJobCount() const {
    return std::to_string(std::max(Workspace.Request.JobCount, 1U));
  }

  std::string getNinjaFile() const {
    return Configuration.empty() ? "build.ninja"
                                 : "build-" + Configuration + ".ninja";
  }

  bool runNinja(std::vector<std::string> Targets) {
    Targets.insert(Targets.begin(),
                   {NinjaPath, "-f", getNinjaFile(), "-j", getJobCount()});
    return Workspace.runStep(Targets, BinaryDirectory);
  }

  std::string runNinjaTool(std::vector<std::string> Arguments) const {
    Arguments.insert(Arguments.begin(),
                     {NinjaPath, "-f", getNinjaFile(), "-t"});
    return Workspace.runAndCapture(Arguments, BinaryDirectory).Output;
  }

  bool regenerateBuildFiles() {
    if (!runNinja({getNinjaFile()}))
      return false;
    loadModel();
    return true;
  }

  /// Adds symlinks so that ".." from the binary directory looks like the
  /// project root, as builds and tests often assume.
  void linkTree() const {
    for (const fs::path &Link : std::set<fs::path>(
             fs::directory_iterator(BinaryDirectory.parent_path()), {}))
      if (fs::is_symlink(Link) && !fs::exists(Link))
        fs::remove(Link);
    for (const fs::path &Entry :
         fs::directory_iterator(Workspace.MirrorDirectory)) {
      fs::path Name = Entry.filename();
      std::error_code ErrorCode;
      if (Name != MirrorMetadataDirectory && Name != BinaryDirectory.filename())
        fs::create_symlink(Workspace.MirrorDirectory.filename() / Name,
                           BinaryDirectory.parent_path() / Name, ErrorCode);
    }
  }

  void configureProject() {
    linkTree();
    if (!fs::exists(BinaryDirectory))
      configureCMake(Workspace, BinaryDirectory);
    loadModel();
  }

  void loadModel() {
    Model.emplace(BinaryDirectory);
    Configuration = selectConfiguration(Workspace, *Model);
    NinjaPath = Model->Generator.starts_with("Ninja")
                    ? Model->getCacheValue("CMAKE_MAKE_PROGRAM")
                    : "";
  }

  std::string getConfiguration() override {
    if (!Model)
      loadModel();
    return Configuration;
  }

  /// Returns the executables that tests run, which the default target may omit.
  /// Excludes programs that a test only builds, as their compilation may be
  /// expected to fail.
  std::vector<std::string> getTestTargets() const {
    std::string Scripts;
    for (const fs::path &File : listFilesRecursively(BinaryDirectory))
      if (File.filename() == "CTestTestfile.cmake")
        Scripts += readFile(File);
    // Until its program is built, test discovery defines one placeholder test.
    ListedTests Tests = listTests(Workspace, BinaryDirectory, Configuration);
    std::vector<std::string> Targets;
    for (const auto &[Target, Program] : Model->getExecutables(Configuration))
      if (Scripts.contains('"' + Program.native() + '"') ||
          Tests.Arguments.contains(Program) ||
          std::ranges::any_of(Tests.Names, [&](const std::string &Name) {
            return Name.starts_with(Target + "_NOT_BUILT");
          }))
        Targets.push_back(Target);
    return Targets;
  }

  std::vector<std::string> getBuildTargets() const {
    std::vector<std::string> Targets = getTestTargets();
    Targets.emplace_back("all");
    return Targets;
  }

  std::set<std::string> getRequiredFiles() const {
    std::vector<std::string> Args = getBuildTargets();
    Args.insert(Args.begin(), "graph");
    std::set<std::string> Names;
    std::string_view Label = "[label=\"";
    for (const std::string &Line : splitList(runNinjaTool(Args), '\n'))
      if (size_t Offset = Line.find(Label); Offset != Line.npos) {
        Offset += Label.size();
        Names.insert(Line.substr(Offset, Line.rfind('"') - Offset));
      }
    return Names;
  }

  /// Switches to Make after a Ninja error. Ninja requires a rule for each
  /// generated file; Make only requires that the file exists when it is needed.
  bool tryFallBackToMake() {
    if (!Workspace.getLastOutput().contains("ninja: error: ") ||
        !preferMakefiles(Workspace))
      return false;
    Workspace.removeBuildOutputs();
    return true;
  }

  /// Links programs into the mirror, where commands refer to them as ./NAME or
  /// build/NAME.
  void linkPrograms() const {
    auto CreateSymlink = [&](const fs::path &Target, const fs::path &Name) {
      std::error_code ErrorCode;
      fs::create_directories(Name.parent_path(), ErrorCode);
      fs::path Directory = fs::canonical(Name.parent_path(), ErrorCode);
      if (!ErrorCode && isWithinDirectory(Directory, Workspace.MirrorDirectory))
        fs::create_symlink(Target.lexically_relative(Directory), Name,
                           ErrorCode);
    };
    CreateSymlink(BinaryDirectory, Workspace.MirrorDirectory / "build");
    for (const fs::path &Entry : fs::directory_iterator(BinaryDirectory))
      CreateSymlink(Entry,
                    Workspace.MirrorDirectory / "build" / Entry.filename());
    for (const fs::path &File : listFilesRecursively(BinaryDirectory)) {
      fs::path Name = File.lexically_relative(BinaryDirectory);
      if (std::find(Name.begin(), Name.end(), "CMakeFiles") != Name.end() ||
          (fs::status(File).permissions() & fs::perms::owner_exec) ==
              fs::perms::none ||
          !isBuildArtifact(File))
        continue;
      for (const fs::path &BaseDirectory :
           {Workspace.MirrorDirectory, Workspace.MirrorDirectory / "build"}) {
        // The user's own build may have left a stale program there.
        if (fs::path StaleProgram = BaseDirectory / Name;
            !fs::is_symlink(StaleProgram) && isBuildArtifact(StaleProgram) &&
            isWithinDirectory(fs::canonical(StaleProgram),
                              Workspace.MirrorDirectory))
          fs::remove(StaleProgram);
        CreateSymlink(File, BaseDirectory / Name);
      }
    }
    if (fs::path TestFile = Workspace.MirrorDirectory / "CTestTestfile.cmake";
        !fs::exists(TestFile))
      writeFile(TestFile, "subdirs(../build)\n");
  }

  std::optional<CMakeModel> Model;
  std::string Configuration; ///< Empty with a single-config generator.
  std::string NinjaPath;     ///< Empty with another generator.
};

} // namespace

std::unique_ptr<BuildSystem> makeCMakeBuild(BuildWorkspace &Workspace) {
  return std::make_unique<CMakeBuild>(Workspace);
}

} // namespace fire
