#include "build/RewriterDriver.h"

#include "build/IncludeGraph.h"
#include "compiler/Database.h"
#include "compiler/ModuleName.h"
#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"
#include "support/Log.h"
#include "support/Serialization.h"
#include "support/Text.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace fire {

SiteList runRewriter(const fs::path &Root, const fs::path &OutputDirectory,
                     const fs::path &DatabaseDirectory,
                     std::vector<std::string> Args) {
  fs::path ErrorFile = DatabaseDirectory / "rewrite-error";
  fs::remove(ErrorFile);
  Args.insert(Args.begin(), {getInstallPrefix() / "bin/fire-rewrite", "--root",
                             Root, "--out", OutputDirectory, "-p",
                             DatabaseDirectory, "--error-file", ErrorFile});
  ProcessResult Result = runProcess({Args});
  if (Result.isSuccess())
    return readSiteList(OutputDirectory / SiteListName);
  if (fs::exists(ErrorFile))
    throw Error(
        relocatePaths(readFile(ErrorFile), Root, getOriginDirectory(Root)),
        static_cast<ExitCode>(Result.Status));
  throw Error(fmt::format("fire-rewrite exited with status {}:\n{}",
                          Result.Status,
                          getLastLines(trimWhitespace(Result.ErrorOutput), 30)),
              ExitCode::BadTarget);
}

RewriterDriver::RewriterDriver(BuildWorkspace &Workspace)
    : Workspace(Workspace),
      OriginalHashes(getOriginalHashes(Workspace.MirrorDirectory)) {
  DroppedSites = deserializeWithChecksum<decltype(DroppedSites)>(
      Workspace.loadState("dropped"), getProgramVersion());
  std::erase_if(DroppedSites, [&](const auto &Entry) {
    return Workspace.Record.AffectedFiles.contains(Workspace.MirrorDirectory /
                                                   Entry.second.File);
  });
  saveDroppedSites();
}

std::vector<std::string>
makeExcludeOptions(const std::set<std::string> &CompiledFiles,
                   const std::set<std::string> &SelectedFiles) {
  std::vector<std::string> Options;
  for (const std::string &File : CompiledFiles) {
    if (SelectedFiles.contains(File))
      continue;
    std::string &Option = Options.emplace_back("--exclude=./");
    for (char C : File) {
      if (C == '*' || C == '?' || C == '[' || C == '\\')
        Option += '\\';
      Option += C;
    }
  }
  return Options;
}

static bool providesModule(const CompilerCommand &Unit) {
  return std::ranges::any_of(Unit.getSources(), [](const fs::path &Source) {
    return fs::exists(Source) && !findProvidedModule(readFile(Source)).empty();
  });
}

void RewriterDriver::setUnits(const std::vector<CompilerCommand> &Units,
                              std::vector<LinkTarget> Targets) {
  IncludeGraph Graph(Workspace.WorkspaceDirectory);
  Scope = {{Workspace.SnapshotDirectory, Workspace.Request.FileGlobs,
            Workspace.Request.ExcludeGlobs, std::move(Targets)}};
  std::set<std::string> &CompiledFiles = Scope.CompiledFiles;
  for (const CompilerCommand &Unit : Units) {
    std::vector<std::string> &Files =
        Scope.Units.emplace_back(Unit.getSources()).Files;
    for (const std::string &File : Graph.getTransitiveFiles(Unit))
      for (const fs::path &Directory :
           {Workspace.MirrorDirectory, Workspace.Root})
        if (File.starts_with(Directory.native() + '/'))
          if (std::string Name = File.substr(Directory.native().size() + 1);
              OriginalHashes.contains(Name)) {
            if (Directory == Workspace.Root)
              throwError(
                  "the build reads {} and not FIRE's copy of it; make its "
                  "paths relative",
                  File);
            Files.push_back(Name);
          }
    CompiledFiles.insert(Files.begin(), Files.end());
  }
  Scope.Selection = selectFiles(Scope.Request, CompiledFiles);
  const std::set<std::string> &SelectedFiles = Scope.Selection.Files;

  FileOptions = makeExcludeOptions(CompiledFiles, SelectedFiles);
  if (std::string ExcludedSummary =
          describeExcludedFiles(CompiledFiles, SelectedFiles);
      Workspace.Request.FileGlobs.empty() &&
      ExcludedSummary != Workspace.loadState("left-out")) {
    Workspace.saveState("left-out", ExcludedSummary);
    if (!ExcludedSummary.empty())
      logInfo("not mutating {}; see --files", ExcludedSummary);
  }

  // A test unit is required if it may instantiate a template in a selected
  // file. A module unit is required because a selected file may import it.
  std::vector<CompilerCommand> RequiredUnits;
  std::vector<fs::path> Sources;
  for (size_t I = 0; I < Units.size(); ++I) {
    std::ranges::copy(Units[I].getSources(), std::back_inserter(Sources));
    if (std::ranges::any_of(
            Scope.Units[I].Files,
            [&](auto &File) { return SelectedFiles.contains(File); }) ||
        providesModule(Units[I]))
      RequiredUnits.push_back(Units[I]);
  }
  Workspace.saveState("compile_commands.json", formatDatabase(RequiredUnits));
  // Guards would exhaust GCC's inlining growth limit for the unit.
  Workspace.addFlags(
      Sources, "-w -D__FIRE_NO_PRAGMAS gcc:--param=inline-unit-growth=200");
}

SiteList RewriterDriver::rewriteSources(
    const std::vector<const Site *> &ExcludedSites) const {
  std::string ExcludedSiteIds;
  for (const auto &[Id, Entry] : DroppedSites)
    ExcludedSiteIds += Id + '\n';
  for (const Site *ExcludedSite : ExcludedSites)
    ExcludedSiteIds += ExcludedSite->Id + '\n';
  Workspace.saveState("drop", ExcludedSiteIds);

  const FaultRequest &Faults = Workspace.Request.Faults;
  std::vector<std::string> Args{
      "--campaign",
      "--drop",
      Workspace.StateDirectory / "drop",
      "--seed",
      std::to_string(Faults.Seed),
      "--jobs",
      std::to_string(std::max(Workspace.Request.JobCount, 1U))};
  if (!Faults.File.empty())
    Args.insert(Args.end(), {"--faults", Faults.File});
  if (!Faults.Models.empty())
    Args.push_back(fmt::format("--models={}", fmt::join(Faults.Models, ",")));
  Args.insert(Args.end(), FileOptions.begin(), FileOptions.end());

  SiteList Sites =
      runRewriter(Workspace.SnapshotDirectory, Workspace.MirrorDirectory,
                  Workspace.StateDirectory, Args);
  fs::rename(Workspace.MirrorDirectory / SiteListName,
             Workspace.StateDirectory / SiteListName);
  return Sites;
}

void RewriterDriver::saveDroppedSites() const {
  Workspace.saveState("dropped",
                      serializeWithChecksum(DroppedSites, getProgramVersion()));
}

void RewriterDriver::dropSite(const Site &FailingSite, bool IsConfirmed) {
  DroppedSites[FailingSite.Id] = {FailingSite.File, IsConfirmed};
  saveDroppedSites();
}

} // namespace fire
