#include "faults/Fault.h"

#include "faults/Catalogue.h"
#include "faults/FaultId.h"
#include "faults/Patch.h"
#include "faults/Settings.h"
#include "faults/Target.h"
#include "faults/Trigger.h"
#include "support/Hash.h"
#include "support/Text.h"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace fire {

constexpr size_t MaxFaultCount = 2'000'000;

static bool hasUnconditionalTrigger(const FaultPart &Part) {
  return isUnconditional(Part.RuntimeFault.Trigger);
}

bool Fault::isPermanent() const {
  // These models use a random value per hit, or the previous hit's value.
  auto IsStateful = [](const FaultPart &Part) {
    return Part.RuntimeFault.Seed != 0 ||
           Part.RuntimeFault.Model == std::string_view("stale");
  };
  return std::ranges::all_of(Parts, hasUnconditionalTrigger) &&
         std::ranges::none_of(Parts, IsStateful);
}

/// Whether the behaviour of \p RuntimeFault depends on its seed.
static bool usesSeed(FireFault RuntimeFault) {
  const FireModel *Model = fireFindModel(RuntimeFault.Model);
  if (RuntimeFault.Trigger.Probability > 0)
    return true;
  if (!Model || Model->Role != FireChanges)
    return false;
  unsigned char Buffer[8] = {};
  FireInjection TestInjection{&RuntimeFault, 0, FireUnsigned, 8, 1, 0, Buffer};
  Model->Apply(&TestInjection);
  return TestInjection.RngState != 0;
}

static std::string describeChange(const Site &FaultSite) {
  if (FaultSite.OriginalText.empty())
    return "insert " + FaultSite.MutatedText;
  return fmt::format("{} -> {}", FaultSite.OriginalText,
                     FaultSite.MutatedText.empty() ||
                             FaultSite.MutatedText == ";"
                         ? "(nothing)"
                         : FaultSite.MutatedText);
}

static Fault makeFault(const Rule &FaultRule, const Site &FaultSite,
                       const std::string &Model,
                       const ModelSetting &Setting = {}) {
  FaultPart Part{&FaultSite,
                 {parseId(FaultSite.Id)},
                 FaultRule.Caller,
                 FaultRule.Header,
                 FaultRule.Source.Location};
  FireFault &RuntimeFault = Part.RuntimeFault;
  bool IsMutant = FaultSite.Kind == SiteKind::Code;
  if (!IsMutant)
    Model.copy(RuntimeFault.Model, sizeof RuntimeFault.Model - 1);
  std::ranges::copy(Setting.Parameters, RuntimeFault.Parameters);
  if (!FaultSite.Type.Bounds.empty()) {
    RuntimeFault.EnumMin = FaultSite.Type.Bounds[0];
    RuntimeFault.EnumMax = FaultSite.Type.Bounds[1];
  }
  RuntimeFault.StoresValue = FaultRule.StoresValue;
  RuntimeFault.Trigger = FaultRule.Trigger;
  if (usesSeed(RuntimeFault))
    RuntimeFault.Seed =
        computeStableHash(fmt::format("{} {}", FaultSite.Id, FaultRule.Seed));

  Fault NewFault{computeFaultId(FaultSite, Model, Setting.Description,
                                FaultRule, RuntimeFault.Seed),
                 Model};
  NewFault.Description =
      (IsMutant ? describeChange(FaultSite)
                : fmt::format("{} {}: {}{}", getKindName(FaultSite.Kind),
                              getTargetName(FaultSite), Model,
                              Setting.Description)) +
      formatTriggerNotation(FaultRule);
  if (FaultRule.IsSweep)
    NewFault.SweepDescription = std::exchange(
        NewFault.Description, NewFault.Description + ", at each hit");
  NewFault.IsSweep = FaultRule.IsSweep;
  NewFault.IsProfiled = FaultRule.IsProfiled.value_or(
      IsMutant && isUnconditional(FaultRule.Trigger) &&
      (Model == "patch" || findMutant(Model)->isInGroup("resource")));
  NewFault.Parts.push_back(std::move(Part));
  return NewFault;
}

/// Returns why the trigger of \p FaultRule cannot apply to \p FaultSite, or an
/// empty string if it can.
static std::string getTriggerMismatchReason(const Rule &FaultRule,
                                            const Site &FaultSite) {
  if ((FaultRule.Trigger.ObjectNumber || FaultRule.StoresValue) &&
      !(FaultSite.Traits & HasObject))
    return FaultSite.Kind == SiteKind::Attribute
               ? "a bit-field or packed member has no address"
               : "'object' needs a method";
  if (!FaultSite.IsSwitchable && !isUnconditional(FaultRule.Trigger))
    return "it cannot be switched, so it does not support a trigger";
  return "";
}

static void addMutants(const Rule &FaultRule,
                       const std::vector<const Site *> &Sites,
                       std::vector<Fault> &Faults) {
  std::set<std::string> AvailableModels;
  std::string MismatchReason;
  for (const Site *FaultSite : Sites) {
    if (std::ranges::find(FaultRule.Models, FaultSite->Model) ==
        FaultRule.Models.end())
      AvailableModels.insert(FaultSite->Model);
    else if (!FaultSite->NoiseReason.empty() && !FaultRule.KeepsNoise)
      MismatchReason =
          fmt::format("it is in {}; set 'noise: true' to include it",
                      FaultSite->NoiseReason);
    else if (std::string Reason =
                 getTriggerMismatchReason(FaultRule, *FaultSite);
             !Reason.empty())
      MismatchReason = Reason;
    else
      Faults.push_back(makeFault(FaultRule, *FaultSite, FaultSite->Model));
  }
  if (Faults.empty() && !FaultRule.IsImplicit)
    FaultRule.Source.rejectValue(fmt::format(
        "'{}' has no '{}' mutant{}", FaultRule.Targets.front(),
        FaultRule.Models.front(),
        MismatchReason.empty()
            ? formatSuggestion(FaultRule.Models.front(),
                               {AvailableModels.begin(), AvailableModels.end()})
            : " to run: " + MismatchReason));
}

static void checkFaultCount(const Rule &FaultRule, size_t FaultCount) {
  if (FaultCount > MaxFaultCount)
    FaultRule.Source.rejectValue(
        fmt::format("more than {} faults; narrow the targets or the models",
                    MaxFaultCount));
}

/// A glob may match incompatible sites, but must match a compatible one too.
static void addModelFaults(const Rule &FaultRule, const RuleSet &FaultConfig,
                           const std::string &Name,
                           const std::vector<const Site *> &Sites,
                           std::vector<Fault> &Faults) {
  const FireModel *Model = fireFindModel(Name.c_str());
  size_t InitialCount = Faults.size();
  std::string ErrorMessage;
  for (const Site *FaultSite : Sites) {
    std::string MismatchReason =
        getTriggerMismatchReason(FaultRule, *FaultSite);
    std::vector<ModelSetting> Settings(MismatchReason.empty() ? 1 : 0);
    if (Model && MismatchReason.empty())
      Settings = computeModelSettings(
          FaultRule, *Model, *FaultSite,
          findCall(FaultConfig.Calls, FaultSite->Name), MismatchReason);
    for (const ModelSetting &Setting : Settings)
      Faults.push_back(makeFault(FaultRule, *FaultSite, Name, Setting));
    checkFaultCount(FaultRule, Faults.size());
    if (ErrorMessage.empty())
      ErrorMessage =
          fmt::format("model '{}' does not support {} {} ({}, {}:{}): {}", Name,
                      getKindName(FaultSite->Kind), getTargetName(*FaultSite),
                      FaultSite->Type.Name, FaultSite->File, FaultSite->Line,
                      MismatchReason);
  }
  if (Faults.size() == InitialCount && !FaultRule.IsImplicit)
    FaultRule.Source.rejectValue(ErrorMessage);
}

static std::vector<Fault> expandRule(const Rule &FaultRule,
                                     const RuleSet &FaultConfig,
                                     const SiteList &AllSites);

/// Whether faults at \p Lhs and \p Rhs cannot be active in the same run.
static bool areSitesConflicting(const Site &Lhs, const Site &Rhs) {
  auto GetStart = [](const Site &FaultSite) {
    return std::pair(FaultSite.Line, FaultSite.Column);
  };
  auto GetEnd = [](const Site &FaultSite) {
    return std::pair(FaultSite.EndLine, FaultSite.EndColumn);
  };
  // Mutated code contains no probes, so a nested site would never be reached.
  auto Encloses = [&](const Site &Outer, const Site &Inner) {
    return Outer.Kind >= SiteKind::Call && Inner.Kind >= SiteKind::Call &&
           Outer.File == Inner.File && GetStart(Outer) <= GetStart(Inner) &&
           GetStart(Inner) < GetEnd(Outer);
  };
  return &Lhs == &Rhs || Encloses(Lhs, Rhs) || Encloses(Rhs, Lhs);
}

static std::vector<Fault> expandCombination(const Rule &FaultRule,
                                            const RuleSet &FaultConfig,
                                            const SiteList &AllSites) {
  std::vector<Fault> Combinations(1);
  for (const Rule &Part : FaultRule.Parts) {
    std::vector<Fault> PartFaults = expandRule(Part, FaultConfig, AllSites),
                       ExtendedCombinations;
    checkFaultCount(FaultRule, Combinations.size() * PartFaults.size());
    for (const Fault &Combination : Combinations)
      for (const Fault &NextFault : PartFaults) {
        if (!NextFault.getSite().IsSwitchable ||
            std::ranges::any_of(
                Combination.Parts, [&](const FaultPart &ExistingPart) {
                  return areSitesConflicting(*ExistingPart.FaultSite,
                                             NextFault.getSite());
                }))
          continue;
        Fault &NewFault = ExtendedCombinations.emplace_back(Combination);
        NewFault.Id = makeId(NewFault.Id + NextFault.Id);
        NewFault.Model += (NewFault.Parts.empty() ? "" : "+") + NextFault.Model;
        NewFault.Description +=
            (NewFault.Parts.empty() ? "" : "; and ") + NextFault.Description;
        NewFault.IsProfiled = FaultRule.IsProfiled.value_or(false);
        NewFault.Parts.push_back(NextFault.Parts.front());
      }
    Combinations = std::move(ExtendedCombinations);
  }
  if (Combinations.empty())
    FaultRule.Source.rejectValue("these faults cannot be combined: each needs "
                                 "a separate switchable site");
  return Combinations;
}

static std::vector<Fault> expandRule(const Rule &FaultRule,
                                     const RuleSet &FaultConfig,
                                     const SiteList &AllSites) {
  if (!FaultRule.Parts.empty())
    return expandCombination(FaultRule, FaultConfig, AllSites);
  std::vector<Fault> Faults;
  if (!FaultRule.Patch.empty()) {
    for (const Site &FaultSite : AllSites.Sites)
      if (!FaultSite.Patch.empty() &&
          FaultSite.Name == getPatchName(FaultRule.Patch, FaultRule.IsReversed))
        Faults.push_back(makeFault(FaultRule, FaultSite, FaultSite.Model));
    return Faults;
  }
  std::vector<const Site *> Sites =
      matchSites(FaultRule, FaultConfig, AllSites);
  if (FaultRule.Kind == SiteKind::Code)
    addMutants(FaultRule, Sites, Faults);
  else
    for (const std::string &Model : FaultRule.Models)
      addModelFaults(FaultRule, FaultConfig, Model, Sites, Faults);
  return Faults;
}

/// Returns equal hashes for faults with the same effect, such as two operators
/// that make the same edit.
static uint64_t computeEffectHash(const Fault &PlannedFault) {
  if (PlannedFault.Id != PlannedFault.getSite().Id ||
      PlannedFault.getSite().Edits.empty())
    return parseId(PlannedFault.Id);
  std::string ChangeText = PlannedFault.getSite().File;
  for (const Edit &SourceEdit : PlannedFault.getSite().Edits)
    ChangeText += fmt::format("\n{} {} {}", SourceEdit.Begin, SourceEdit.End,
                              SourceEdit.Text);
  return computeStableHash(ChangeText);
}

std::vector<Fault> planFaults(const FaultRequest &Request,
                              const SiteList &Sites) {
  RuleSet FaultConfig = readRules(Request);
  std::vector<Fault> Faults;
  std::unordered_set<uint64_t> EffectHashes;
  for (const Rule &FaultRule : FaultConfig.Rules) {
    for (Fault &PlannedFault : expandRule(FaultRule, FaultConfig, Sites))
      if (EffectHashes.insert(computeEffectHash(PlannedFault)).second)
        Faults.push_back(std::move(PlannedFault));
    checkFaultCount(FaultRule, Faults.size());
  }
  if (Faults.empty())
    throwError("no faults: the selected files have no site for '{}'",
               Request.Models.empty() ? "classic" : Request.Models.front());
  return Faults;
}

bool Fault::isSwitched() const {
  const Site &FaultSite = getSite();
  return FaultSite.IsSwitchable &&
         !(FaultSite.Traits & RunsBeforeTests && !FaultSite.Edits.empty() &&
           Parts.size() == 1 && isPermanent() && !IsProfiled);
}

Fault makeSweepStep(const Fault &Sweep, uint64_t Hit) {
  Fault Step = Sweep;
  Step.IsSweep = false;
  Step.Id = computeSweepStepId(Sweep.Id, Hit);
  Step.Description = fmt::format("{}, at hit {}", Sweep.SweepDescription, Hit);
  Step.Parts.front().RuntimeFault.Trigger.FirstHit = Hit;
  return Step;
}

std::string describeSample(const FireSample &Sample) {
  char Text[128];
  fireFormatSample(&Sample, Text, sizeof Text);
  return Text;
}

} // namespace fire
