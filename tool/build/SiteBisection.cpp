#include "build/SiteBisection.h"

#include "build/IncludeGraph.h"
#include "support/Log.h"
#include "support/Text.h"

#include <algorithm>
#include <optional>
#include <span>

namespace fire {

SiteSet bisectSites(const SiteSet &Candidates, unsigned RemainingBuilds,
                    const std::function<bool(const SiteSet &)> &BuildsWithout) {
  // Restore one range at a time, and split any range that breaks the build.
  SiteSet ExcludedSites = Candidates;
  std::vector<std::span<const Site *const>> FailingRanges{Candidates};
  auto TryRestoreRange = [&](std::span<const Site *const> Range) {
    if (RemainingBuilds == 0)
      return false;
    --RemainingBuilds;
    SiteSet RemainingSites = ExcludedSites;
    std::set<const Site *> RestoredSites(Range.begin(), Range.end());
    std::erase_if(RemainingSites, [&](const Site *Candidate) {
      return RestoredSites.contains(Candidate);
    });
    bool IsBuilt = BuildsWithout(RemainingSites);
    if (IsBuilt)
      ExcludedSites = RemainingSites;
    return IsBuilt;
  };
  for (size_t I = 0; I < FailingRanges.size() && RemainingBuilds > 0; ++I) {
    if (FailingRanges[I].size() < 2)
      continue;
    auto FirstHalf = FailingRanges[I].first(FailingRanges[I].size() / 2);
    auto SecondHalf = FailingRanges[I].subspan(FirstHalf.size());
    bool IsFirstHalfRestored = TryRestoreRange(FirstHalf);
    if (!IsFirstHalfRestored)
      FailingRanges.push_back(FirstHalf);
    if (IsFirstHalfRestored || !TryRestoreRange(SecondHalf))
      FailingRanges.push_back(SecondHalf);
  }
  return ExcludedSites;
}

/// Returns candidate sets of increasing size: the sites on the lines that
/// \p Messages cite, in the functions near those lines, in the cited files, and
/// \p AllSites.
static std::vector<SiteSet> computeCandidateSets(const SiteSet &AllSites,
                                                 const std::string &Messages) {
  std::map<std::string, std::set<unsigned>> ErrorLinesByFile;
  for (const Site *Candidate : AllSites) {
    auto [Lines, IsNew] = ErrorLinesByFile.try_emplace(Candidate->File);
    std::string Name = fs::path(Candidate->File).filename().native() + ':';
    for (size_t Offset = 0;
         IsNew && (Offset = Messages.find(Name, Offset)) != Name.npos;)
      Lines->second.insert(
          strtoul(&Messages[Offset += Name.size()], nullptr, 10));
  }
  auto FilterSites = [&](auto Predicate) {
    SiteSet Matches;
    std::ranges::copy_if(AllSites, std::back_inserter(Matches), Predicate);
    return Matches;
  };
  auto GetSitesNearErrors = [&](unsigned Distance) {
    return FilterSites([&](const Site *Candidate) {
      const std::set<unsigned> &Lines = ErrorLinesByFile[Candidate->File];
      auto It = Lines.lower_bound(Candidate->Line -
                                  std::min(Candidate->Line, Distance));
      return It != Lines.end() &&
             *It <= std::max(Candidate->Line, Candidate->EndLine) + Distance;
    });
  };
  std::set<std::string> Functions;
  for (const Site *NearbySite : GetSitesNearErrors(5))
    Functions.insert(NearbySite->Function);
  std::vector<SiteSet> CandidateSets{
      GetSitesNearErrors(0), FilterSites([&](auto *Candidate) {
        return Functions.contains(Candidate->Function);
      }),
      FilterSites([&](auto *Candidate) {
        return !ErrorLinesByFile[Candidate->File].empty();
      }),
      AllSites};
  std::erase(CandidateSets, SiteSet{});
  CandidateSets.erase(std::unique(CandidateSets.begin(), CandidateSets.end()),
                      CandidateSets.end());
  return CandidateSets;
}

/// Drops each of \p Suspects whose presence makes the build fail again. Returns
/// false if it drops none.
static bool
dropConfirmedSites(const SiteSet &Suspects, RewriterDriver &Rewriter,
                   const std::function<bool(const SiteSet &)> &BuildsWithout) {
  constexpr size_t MaxConfirmedCount = 24;
  bool CanConfirm = Suspects.size() <= MaxConfirmedCount;
  SiteSet FailingSites = Suspects;
  for (const Site *Suspect : CanConfirm ? Suspects : SiteSet()) {
    SiteSet OtherSites = FailingSites;
    std::erase(OtherSites, Suspect);
    if (BuildsWithout(OtherSites))
      FailingSites = OtherSites;
  }
  if (FailingSites.empty() || !BuildsWithout(FailingSites))
    return false;
  for (const Site *FailingSite : FailingSites) {
    logInfo("warning: {}:{}:{}: dropped the {} site {}, which {} compile",
            FailingSite->File, FailingSite->Line, FailingSite->Column,
            FailingSite->Model.empty() ? getKindName(FailingSite->Kind)
                                       : FailingSite->Model,
            FailingSite->Id, CanConfirm ? "does not" : "may not");
    Rewriter.dropSite(*FailingSite, CanConfirm);
  }
  return true;
}

/// A lack of space or memory also goes away without the sites, so it must not
/// be bisected.
static void rejectResourceFailure(BuildWorkspace &Workspace,
                                  BuildSystem &System) {
  if (!Workspace.hasResourceFailure())
    return;
  System.FailedCommands.clear();
  Workspace.throwBuildError("the build ran out of disk space or memory");
}

bool dropFailingSites(BuildWorkspace &Workspace, BuildSystem &System,
                      RewriterDriver &Rewriter, const SiteList &Sites) {
  // Rerunning one compiler command is fast. A failure of the linker or another
  // tool requires rerunning the full build.
  std::optional<CompilerCommand> FailedCommand;
  std::string Messages = Workspace.getLastOutput();
  rejectResourceFailure(Workspace, System);
  std::set<std::string> Files;
  for (const CompilerCommand &Command : System.FailedCommands)
    if (!FailedCommand && !Command.getSources().empty() && !Command.isLink() &&
        Command.getOptionValues("-include").empty() &&
        !Command.hasFlag("-include-pch")) {
      ProcessResult RetryResult =
          Workspace.runAndCapture(Command.Args, Command.WorkingDirectory);
      if (RetryResult.isSuccess())
        continue;
      FailedCommand = Command;
      Messages = RetryResult.ErrorOutput;
      Files = IncludeGraph(Workspace.WorkspaceDirectory)
                  .getTransitiveFiles(Command);
    }
  auto BuildsWithout = [&](const SiteSet &ExcludedSites) {
    Rewriter.rewriteSources(ExcludedSites);
    bool IsBuilt = !FailedCommand
                       ? System.buildProject()
                       : Workspace.runStep(FailedCommand->Args,
                                           FailedCommand->WorkingDirectory);
    if (!IsBuilt)
      rejectResourceFailure(Workspace, System);
    if (FailedCommand) {
      Workspace.takeCompilerCommands();
      for (const fs::path &Output : FailedCommand->getOutputs())
        fs::remove(Output);
    }
    return IsBuilt;
  };

  // Retry once, so that an intermittent build failure does not drop a valid
  // site.
  if (!FailedCommand && System.buildProject())
    return false;

  SiteSet AllSites;
  for (const Site &Candidate : Sites.Sites)
    if (!FailedCommand ||
        Files.contains(Workspace.MirrorDirectory / Candidate.File))
      AllSites.push_back(&Candidate);
  if (!BuildsWithout(AllSites))
    Workspace.throwBuildError(
        "the project does not build, even without FIRE's sites");
  logInfo("the instrumented build failed; bisecting the sites");
  for (const SiteSet &Candidates : computeCandidateSets(AllSites, Messages)) {
    if (Candidates != AllSites && !BuildsWithout(Candidates))
      continue;
    return dropConfirmedSites(bisectSites(Candidates, 48, BuildsWithout),
                              Rewriter, BuildsWithout);
  }
  Workspace.throwBuildError("the project does not build");
}

} // namespace fire
