#include "rewrite/merge/Select.h"

#include "faults/Catalogue.h"
#include "faults/Patch.h"
#include "faults/Target.h"
#include "support/Text.h"

#include <algorithm>

namespace fire {

static void addRule(const Rule &FaultRule, ParseOptions &ParserOptions) {
  for (const Rule &Part : FaultRule.Parts)
    addRule(Part, ParserOptions);
  if (FaultRule.Kind == SiteKind::Code)
    ParserOptions.OperatorNames.insert(FaultRule.Models.begin(),
                                       FaultRule.Models.end());
  else
    ParserOptions.SiteKinds.insert(FaultRule.Kind);
}

void configureParsing(const SelectOptions &Options, const RuleSet &Rules,
                      ParseOptions &ParserOptions) {
  ParserOptions.Calls = Rules.Calls;
  ParserOptions.ReleaseFunctions = Rules.ReleaseFunctions;
  for (const Rule &FaultRule : Rules.Rules)
    addRule(FaultRule, ParserOptions);
  if (!Options.shouldSelectAll())
    return;
  using enum SiteKind;
  ParserOptions.SiteKinds = {Argument, Return, Attribute, Call};
  for (const MutantInfo &Mutant : getMutants())
    ParserOptions.OperatorNames.insert(Mutant.Name);
}

static unsigned computeProbeFeatures(const FireFault &Setting) {
  const FireModel *Model = fireFindModel(Setting.Model);
  unsigned Features =
      Setting.Trigger.ObjectNumber || Setting.StoresValue ? FeatureObject : 0U;
  if (Model && Model->SupportedKinds == FireBytes)
    Features |= FeatureBytes;
  if (Model && Model->Role == FireThrows)
    Features |= FeatureThrow;
  if (Model && Model->Role == FireShortens)
    Features |= FeatureShortCount;
  return Features;
}

static void checkCaller(const ProgramAnalysis &Program, const FaultPart &Part) {
  std::vector<std::string> Names;
  for (const auto &[Name, File] : Program.Files)
    for (const FunctionInfo &Function : File.Functions)
      if (Function.EntryOffset) {
        if (matchesName(Part.Caller, Function.Name))
          return;
        Names.push_back(Function.Name);
      }
  throwError("{}: no function matches the caller '{}'{}", Part.Origin,
             Part.Caller, formatSuggestion(Part.Caller, Names));
}

static void addFault(const ProgramAnalysis &Program, const Fault &PlannedFault,
                     bool ShouldEmbed, SiteSelection &Selection) {
  for (const FaultPart &Part : PlannedFault.Parts) {
    SelectedSite &Entry = Selection.Sites[Part.FaultSite->Id];
    Entry.Features |= computeProbeFeatures(Part.RuntimeFault);
    if (!Part.Header.empty())
      Entry.Headers.insert(Part.Header);
    if (!Part.Caller.empty() &&
        Selection.Callers
            .emplace(Part.Caller, Part.RuntimeFault.Trigger.CallerId)
            .second)
      checkCaller(Program, Part);
    if (ShouldEmbed && PlannedFault.Id != Part.FaultSite->Id)
      Entry.Faults.emplace_back(parseId(PlannedFault.Id), Part.RuntimeFault);
  }
  if (ShouldEmbed)
    Selection.Faults.push_back({PlannedFault.Id, PlannedFault.getSite().Id,
                                PlannedFault.Model, PlannedFault.Description});
}

SiteSelection selectSites(ProgramAnalysis &Program,
                          const SelectOptions &Options, const RuleSet &Rules) {
  std::vector<Site> &Sites = Program.Sites.Sites;
  for (const Rule &FaultRule : Rules.Rules)
    if (!FaultRule.Patch.empty())
      Sites.push_back(FaultRule.Source.runWithLocation([&] {
        return makePatchSite(FaultRule.Patch, FaultRule.IsReversed, Rules.Root);
      }));

  SiteSelection Selection;
  if (!Options.shouldSelectAll())
    for (const Fault &PlannedFault : planFaults(Options.Request, Program.Sites))
      addFault(Program, PlannedFault,
               !Options.IsCampaign && !PlannedFault.IsSweep, Selection);
  // A standalone tree includes the mutants that a campaign excludes.
  bool IncludesMutants = !Options.IsCampaign && Rules.Rules.front().IsImplicit;
  bool HasMarkers = std::ranges::any_of(Sites, &Site::IsMarked);
  for (const Site &CurrentSite : Sites)
    if ((CurrentSite.Kind == SiteKind::Code ? IncludesMutants
                                            : Options.shouldSelectAll()) &&
        !(CurrentSite.Traits & IsOptIn) &&
        (CurrentSite.IsMarked || !HasMarkers))
      Selection.Sites.try_emplace(CurrentSite.Id);

  Selection.OutputList.SkippedRegions = std::move(Program.Sites.SkippedRegions);
  std::map<std::string, uint64_t> FilteredCounts;
  for (Site &CurrentSite : Sites) {
    if (!Selection.Sites.count(CurrentSite.Id)) {
      if (CurrentSite.Kind == SiteKind::Code)
        ++FilteredCounts[CurrentSite.NoiseReason.empty()
                             ? "duplicate or not named by a rule"
                             : "noise"];
      continue;
    }
    if (Options.DroppedIds.count(CurrentSite.Id)) {
      Selection.Sites.erase(CurrentSite.Id);
      Selection.OutputList.SkippedRegions.push_back(
          {CurrentSite.File, CurrentSite.Line, CurrentSite.Column,
           CurrentSite.Kind == SiteKind::Code ? CurrentSite.Model
                                              : getKindName(CurrentSite.Kind),
           "it does not compile in this build"});
    } else {
      Selection.OutputList.Sites.push_back(std::move(CurrentSite));
    }
  }
  for (const auto &[Filter, Count] : FilteredCounts)
    Selection.OutputList.Filters.push_back({Filter, Count, "mutant"});
  std::ranges::sort(Selection.OutputList.SkippedRegions);
  return Selection;
}

} // namespace fire
