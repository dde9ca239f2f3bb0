// fire-cmake implements the build-time steps of the functions in
// FireConfig.cmake.
#include "build/RewriterDriver.h"
#include "build/SourceSelection.h"
#include "cmake/TargetBuildGraph.h"
#include "compiler/Database.h"
#include "compiler/Runtime.h"
#include "faults/Variant.h"
#include "mirror/SourceMirror.h"
#include "options/Command.h"
#include "support/Parallel.h"
#include "support/Text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <thread>

#include <unistd.h>

using namespace fire;

namespace {

struct {
  std::string Root, BinaryDirectory, Program, WorkDirectory, ListFile,
      FaultFile, OutputDirectory;
  std::vector<std::string> Models, FunctionGlobs, FileGlobs;
} CommandLine;

/// The linker launcher: records the link command, then executes it.
ExitCode recordLink(const fs::path &BuildDirectory, char **Arguments) {
  if (!Arguments[0])
    throwError("no link command to record");
  CompilerCommand Command{fs::current_path()};
  for (char **Argument = Arguments; *Argument; ++Argument)
    Command.Args.emplace_back(*Argument);
  expandResponseFiles(Command);
  fs::path RecordFile =
      getLinkRecordPath(BuildDirectory, Command.getOutputs().at(0));
  fs::create_directories(RecordFile.parent_path());
  writeFile(RecordFile, serializeCompilerCommand(Command));
  execvp(Arguments[0], Arguments);
  throwSystemError(std::string("run ") + Arguments[0]);
}

/// The target's build graph, sites and planned faults.
struct TargetAnalysis {
  explicit TargetAnalysis(bool ListOnly)
      : Graph(fs::canonical(CommandLine.Root),
              fs::canonical(CommandLine.BinaryDirectory),
              fs::canonical(CommandLine.Program)),
        WorkDirectory(fs::weakly_canonical(CommandLine.WorkDirectory)) {
    claimDirectory(WorkDirectory);
    std::vector<std::string> Args = getFileOptions();
    if (ListOnly)
      Args.emplace_back("--list");
    Request = {CommandLine.FaultFile, CommandLine.Models};
    if (!CommandLine.FunctionGlobs.empty()) {
      Request = {WorkDirectory / "faults.yaml"};
      std::string Text = "faults:\n";
      for (const std::string &Glob : CommandLine.FunctionGlobs)
        Text += fmt::format("  - {{code: {:?}, model: {}}}\n", Glob,
                            CommandLine.Models.empty()
                                ? std::vector<std::string>{"classic"}
                                : CommandLine.Models);
      writeFile(Request.File, Text);
    }
    if (!Request.File.empty())
      Args.push_back("--faults=" + Request.File.string());
    if (!Request.Models.empty())
      Args.push_back(
          fmt::format("--models={}", fmt::join(Request.Models, ",")));
    Sites =
        runRewriter(Graph.Root, WorkDirectory / "tree", WorkDirectory, Args);
    Faults = planFaults(Request, Sites);
  }

  std::vector<std::string> getFileOptions() const {
    std::vector<CompilerCommand> Units;
    std::set<std::string> CompiledFiles;
    for (const auto &[File, Product] : Graph.Artifacts)
      if (Product.IsObject) {
        Units.push_back(Product.Command);
        CompiledFiles.insert(Product.Files.begin(), Product.Files.end());
      }
    writeFile(WorkDirectory / "compile_commands.json", formatDatabase(Units));
    std::set<std::string> SelectedFiles =
        selectFiles({Graph.Root, CommandLine.FileGlobs}, CompiledFiles).Files;
    CompiledFiles.insert(Graph.GeneratedFiles.begin(),
                         Graph.GeneratedFiles.end());
    return makeExcludeOptions(CompiledFiles, SelectedFiles);
  }

  TargetBuildGraph Graph;
  fs::path WorkDirectory;
  FaultRequest Request;
  SiteList Sites;
  std::vector<Fault> Faults;
};

std::string describeFault(const std::string &Name, const Fault &PlannedFault) {
  return escapeUnprintable(
      fmt::format("{}  {}:{}  {}", Name, PlannedFault.getSite().File,
                  PlannedFault.getSite().Line, PlannedFault.Description));
}

ExitCode runInstrumentCommand() {
  TargetAnalysis Target(false);
  std::vector<std::string> ChangedFiles =
      getReplacedFiles(Target.WorkDirectory / "tree");
  RebuildRequest Rebuild{
      .MirrorDirectory = Target.WorkDirectory / "tree",
      .ChangedFiles = {ChangedFiles.begin(), ChangedFiles.end()},
      .ObjectDirectory = Target.WorkDirectory / "objects",
      .Program = Target.WorkDirectory / "program",
      .CompileFlags = {"-w", "-idirafter", getInstallPrefix() / "include"},
      .LinkFlags = getRuntimeLinkFlags(
          Target.Graph.Artifacts.at(Target.Graph.Program).Command,
          getInstallPrefix())};
  if (std::string Messages = rebuildProgram(Target.Graph, Rebuild);
      !Messages.empty())
    throw Error("the rewritten program does not build:\n" + Messages,
                ExitCode::BadTarget);
  std::string Listing;
  for (const Fault &PlannedFault : Target.Faults)
    if (PlannedFault.getSite().IsSwitchable)
      Listing += describeFault(PlannedFault.Id, PlannedFault) + '\n';
  writeFile(CommandLine.ListFile, Listing);
  return ExitCode::Success;
}

struct Variant {
  const Fault *Mutant;
  std::string BuildErrors;
};
using VariantMap = std::map<std::string, Variant>;

/// Each worker has one mirror of the sources, and writes its variants into it.
void buildVariants(
    const TargetAnalysis &Target,
    const std::vector<VariantMap::value_type *> &SelectedVariants) {
  auto BuildVariant = [&](size_t Index, size_t WorkerIndex) {
    fs::path MirrorDirectory =
        Target.WorkDirectory / fmt::format("tree-{}", WorkerIndex);
    auto &[Name, MutantVariant] = *SelectedVariants[Index];
    FileReplacements Replacements =
        computeVariantFiles(MutantVariant.Mutant->getSite(), Target.Graph.Root);
    mirrorTree(Target.Graph.Root, MirrorDirectory, Replacements);
    RebuildRequest Rebuild{
        .MirrorDirectory = MirrorDirectory,
        .ObjectDirectory = Target.WorkDirectory / "variants" / Name,
        .Program = fs::path(CommandLine.OutputDirectory) / Name,
        .CompileFlags = {"-w"}};
    for (const auto &[File, Text] : Replacements)
      Rebuild.ChangedFiles.insert(File);
    MutantVariant.BuildErrors = rebuildProgram(Target.Graph, Rebuild);
  };
  const char *ParallelLevel = getenv("CMAKE_BUILD_PARALLEL_LEVEL");
  unsigned JobCount = ParallelLevel && atoi(ParallelLevel) > 0
                          ? atoi(ParallelLevel)
                          : std::thread::hardware_concurrency();
  runParallel(SelectedVariants.size(), JobCount, BuildVariant);
}

/// Deletes the programs of mutants that no longer exist after an edit.
void removeStaleVariants(const fs::path &Directory,
                         const VariantMap &CurrentVariants) {
  fs::create_directories(Directory);
  for (const fs::path &Path :
       std::vector<fs::path>(fs::directory_iterator(Directory), {}))
    if (!CurrentVariants.contains(Path.filename())) {
      fs::remove(CommandLine.OutputDirectory / Path.filename());
      fs::remove_all(Path);
    }
}

std::string_view getFirstErrorLine(std::string_view Messages) {
  size_t Offset = std::min(Messages.find("error"), Messages.size() - 1);
  size_t Start = Messages.rfind('\n', Offset - 1) + 1;
  return Messages.substr(Start, Messages.find('\n', Offset) - Start);
}

ExitCode runMutantsCommand() {
  TargetAnalysis Target(true);
  VariantMap Variants;
  for (const Fault &PlannedFault : Target.Faults)
    if (PlannedFault.getSite().Kind == SiteKind::Code)
      Variants[fmt::format("{}-{}-{}", Target.Graph.Program.filename().native(),
                           PlannedFault.getSite().Model,
                           PlannedFault.getSite().Id)] = {&PlannedFault};
  if (Variants.empty())
    throwError("{}: selects no mutant, and only mutants have variants",
               CommandLine.FaultFile);

  const char *MutantVariable = getenv("FIRE_MUTANT");
  std::vector<std::string> RequestedNames =
      splitList(MutantVariable ? MutantVariable : "");
  std::vector<std::string> ValidNames;
  std::vector<VariantMap::value_type *> SelectedVariants;
  for (auto &Entry : Variants) {
    const std::string &Id = Entry.second.Mutant->getSite().Id;
    ValidNames.insert(ValidNames.end(), {Entry.first, Id});
    if (RequestedNames.empty() ||
        std::ranges::find_first_of(RequestedNames,
                                   std::span(ValidNames).last(2)) !=
            RequestedNames.end())
      SelectedVariants.push_back(&Entry);
  }
  for (const std::string &Name : RequestedNames)
    if (!std::ranges::count(ValidNames, Name))
      throwError("FIRE_MUTANT: no variant '{}'{}", Name,
                 formatSuggestion(Name, ValidNames));
  if (!CommandLine.OutputDirectory.empty()) {
    removeStaleVariants(Target.WorkDirectory / "variants", Variants);
    buildVariants(Target, SelectedVariants);
  }

  std::string Listing;
  for (auto &Entry : Variants) {
    auto &[Name, MutantVariant] = Entry;
    std::string Line = describeFault(Name, *MutantVariant.Mutant) + '\n';
    if (!MutantVariant.BuildErrors.empty())
      Line += fmt::format(
          "  does not compile: {}\n",
          escapeUnprintable(getFirstErrorLine(MutantVariant.BuildErrors)));
    if (RequestedNames.empty() || std::ranges::count(SelectedVariants, &Entry))
      fmt::print("{}", Line);
    Listing += Line;
  }
  writeFile(CommandLine.ListFile, Listing);
  return ExitCode::Success;
}

} // namespace

int main(int Argc, char **Argv) {
  if (Argc > 3 && Argv[1] == std::string_view("link"))
    return runMain("fire-cmake", [&] { return recordLink(Argv[2], Argv + 3); });
  std::vector<Option> Options{
      {"--root", &CommandLine.Root, "The top-level source directory", true},
      {"--binary", &CommandLine.BinaryDirectory,
       "The top-level binary directory", true},
      {"--program", &CommandLine.Program, "The target's executable", true},
      {"--work", &CommandLine.WorkDirectory,
       "The directory for source mirrors and objects", true},
      {"--list", &CommandLine.ListFile,
       "The output file for the list of faults", true},
      {"--faults", &CommandLine.FaultFile, "A fault file"},
      {"--models", &CommandLine.Models, "A model or a group"},
      {"--in", &CommandLine.FunctionGlobs, "A glob for functions"},
      {"--files", &CommandLine.FileGlobs, "A glob for files"},
      {"--out", &CommandLine.OutputDirectory,
       "The directory for variants; if omitted, they are only listed"}};
  const char *Example = "cmake --build build --target sorter-mutants";
  return runCommandLine(
      {"fire-cmake", "The build steps of FIRE's CMake package", Example},
      {{"instrument", "For fire_instrument", Example, Options,
        runInstrumentCommand},
       {"mutants", "For fire_add_mutants", Example, Options,
        runMutantsCommand}},
      Argc, Argv);
}
