#include "build/Accounting.h"

#include "build/JobGraph.h"
#include "mirror/MirrorRecords.h"
#include "mirror/SourceMirror.h"
#include "support/Text.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace fire {

using ReasonMap = std::map<std::string, std::string>;

/// Adds the headers that only units with a parse error include.
static void addUnparsedFiles(const BuildWorkspace &Workspace,
                             const RewriteScope &Scope, const SiteList &Sites,
                             std::set<UnanalyzedFile> &Files) {
  std::set<fs::path> FailedSources;
  for (const SkippedRegion &Skip : Sites.SkippedRegions) {
    if (!Skip.IsUnparsed)
      continue;
    if (Scope.Selection.Files.contains(Skip.File))
      Files.insert({Skip.File, Skip.Reason});
    if (Skip.Line == 1 && Skip.Column == 1)
      FailedSources.insert(Workspace.MirrorDirectory / Skip.File);
  }
  ReasonMap Reasons;
  std::set<std::string> ParsedFiles;
  for (const RewriteScope::Unit &Unit : Scope.Units) {
    auto It = std::ranges::find_first_of(Unit.Sources, FailedSources);
    for (const std::string &File : Unit.Files)
      if (It == Unit.Sources.end() ||
          std::ranges::contains(Unit.Sources, Workspace.MirrorDirectory / File))
        ParsedFiles.insert(File);
      else
        Reasons.emplace(File,
                        It->lexically_relative(Workspace.MirrorDirectory));
  }
  for (const Site &FaultSite : Sites.Sites)
    ParsedFiles.insert(FaultSite.File);
  for (const auto &[File, Source] : Reasons)
    if (Scope.Selection.Files.contains(File) && !ParsedFiles.contains(File))
      Files.insert(
          {File, fmt::format("is included only by files that cannot be "
                             "parsed, such as {}",
                             Source)});
}

/// Returns the objects that a linker read from \p File, by the stem of their
/// source.
static std::vector<std::string> listLinkedStems(const fs::path &File) {
  std::vector<std::string> Names{File.filename()};
  if (File.extension() == ".a")
    Names = splitList(runProcess({{"env", "ar", "t", File}}).Output, '\n');
  else if (File.extension() != ".o")
    return {};
  for (std::string &Name : Names)
    Name = fs::path(Name).stem().stem();
  return Names;
}

/// Returns the project's sources whose code reaches a program by a route that
/// the rewriter does not see.
static ReasonMap findHiddenSources(const BuildWorkspace &Workspace,
                                   const RewriteScope &Scope) {
  const AccessTrace &Trace = Workspace.Record.getTrace();
  JobGraph Graph(Trace);
  std::map<std::string, uint64_t> ProjectFiles =
      getOriginalHashes(Workspace.MirrorDirectory);
  ReasonMap Reasons, PrebuiltFilesByStem;
  for (uint32_t Index = 0; Index < Trace.Files.size(); ++Index) {
    const TracedFile &File = Trace.Files[Index];
    std::string Name =
        fs::path(File.Path).lexically_relative(Workspace.MirrorDirectory);
    if (!ProjectFiles.contains(Name) || File.hasAnyFlag(WasWritten))
      continue;
    const std::vector<size_t> &Readers = Graph.getReaders(Index);
    auto RunsCompiler = [&](size_t Job) {
      return Trace.Jobs[Job].RunsCompiler;
    };
    auto WritesCompiledFile = [&](size_t Job) {
      return !RunsCompiler(Job) &&
             std::ranges::any_of(Trace.Jobs[Job].Writes, [&](uint32_t Output) {
               return isSource(Trace.Files[Output].Path) &&
                      Trace.Files[Output].hasAnyFlag(WasCompiled |
                                                     WasCompiledUnintercepted);
             });
    };
    if (isSource(Name) && File.hasAnyFlag(WasCompiledUnintercepted))
      Reasons[Name] = "is compiled by a command that FIRE cannot intercept, "
                      "such as one with a cleared environment";
    else if (isSource(Name) && !Scope.CompiledFiles.contains(Name) &&
             std::ranges::any_of(Readers, WritesCompiledFile))
      Reasons[Name] = "is compiled only as part of a generated file";
    else if (std::ranges::any_of(Readers, RunsCompiler))
      for (const std::string &Stem : listLinkedStems(File.Path))
        PrebuiltFilesByStem[Stem] = Name;
  }
  if (!PrebuiltFilesByStem.empty())
    for (const auto &[Name, Hash] : ProjectFiles)
      if (auto It = PrebuiltFilesByStem.find(fs::path(Name).stem());
          It != PrebuiltFilesByStem.end() && isSource(Name) &&
          !Scope.CompiledFiles.contains(Name))
        Reasons[Name] = fmt::format(
            "is not compiled; the build links the existing {}", It->second);
  return Reasons;
}

std::vector<UnanalyzedFile> findUnanalyzedFiles(const BuildWorkspace &Workspace,
                                                const RewriterDriver &Rewriter,
                                                const SiteList &Sites) {
  const RewriteScope &Scope = Rewriter.getScope();
  std::set<UnanalyzedFile> Files;
  addUnparsedFiles(Workspace, Scope, Sites, Files);
  if (ReasonMap Reasons = findHiddenSources(Workspace, Scope);
      !Reasons.empty()) {
    std::set<std::string> Candidates = Scope.CompiledFiles;
    Candidates.insert_range(std::views::keys(Reasons));
    for (const std::string &File : selectFiles(Scope.Request, Candidates).Files)
      if (Reasons.contains(File))
        Files.insert({File, Reasons[File]});
  }
  for (const auto &[Id, Entry] : Rewriter.getDroppedSites())
    if (!Entry.IsConfirmed && Scope.Selection.Files.contains(Entry.File))
      Files.insert(
          {Entry.File,
           "has too many sites with compile errors to isolate by bisection"});
  for (const auto &[Name, Record] :
       readMirrorRecords(Workspace.MirrorDirectory))
    if (Record.ReplacementHash && Scope.Selection.Files.contains(Name) &&
        !isUnmodified(Workspace.MirrorDirectory / Name, Record))
      Files.insert({Name, "is overwritten by the build"});
  return {std::from_range, Files};
}

} // namespace fire
