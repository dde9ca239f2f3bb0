#include "faults/Rules.h"

#include "faults/Catalogue.h"
#include "faults/Patch.h"
#include "faults/Settings.h"
#include "faults/Target.h"
#include "faults/Trigger.h"
#include "support/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace fire {

static const std::vector<std::string> LocationKeys = {
    "argument", "return", "attribute", "call", "code", "patch", "combine"};

static const Yaml &findLocationNode(const Yaml &Entry) {
  const Yaml *LocationNode = nullptr;
  for (const std::string &Key : LocationKeys)
    if (const Yaml *Candidate = Entry.findEntry(Key)) {
      if (LocationNode)
        Candidate->rejectValue(
            fmt::format("a fault has one location key, but this one has '{}' "
                        "and '{}'; start a new fault with '- '",
                        LocationNode->Key, Candidate->Key));
      LocationNode = Candidate;
    }
  if (LocationNode)
    return *LocationNode;
  if (Entry.getEntries().empty())
    Entry.rejectValue(fmt::format(
        "this entry of 'faults' is empty; expected one of the keys {}",
        fmt::join(LocationKeys, ", ")));
  const Yaml &FirstEntry = Entry.getEntries().front();
  FirstEntry.rejectValue(fmt::format(
      "a fault must start with a location key, not with '{}'{}\n"
      "  It is one of: {}",
      FirstEntry.Key, formatSuggestion(FirstEntry.Key, LocationKeys),
      fmt::join(LocationKeys, ", ")));
}

static void readUserModel(const Yaml &Header, const fs::path &Root,
                          Rule &FaultRule) {
  const Yaml &Model = FaultRule.Source.requireEntry("model");
  const std::string &Name = Model.getString();
  auto IsIdentifierChar = [](unsigned char C) {
    return std::isalnum(C) || C == '_';
  };
  if (Name.size() >= sizeof(FireFault::Model) ||
      !std::ranges::all_of(Name, IsIdentifierChar) ||
      fireFindModel(Name.c_str()))
    Model.rejectValue(fmt::format(
        "the name of a user-defined model must be an identifier of at most 23 "
        "characters that differs from every built-in model, but is '{}'",
        Name));
  if (FaultRule.Kind == SiteKind::Code || FaultRule.Kind == SiteKind::Call)
    Header.rejectValue(
        fmt::format("the user-defined model '{}' requires an argument, return "
                    "or attribute site, but this fault selects {} sites",
                    Name, getKindName(FaultRule.Kind)));
  std::string Text = Header.runWithLocation(
      [&] { return readFile(Root / Header.getString(), MaxPatchBytes); });
  if (Text.find(Name) == std::string::npos)
    Model.rejectValue(fmt::format("{} has no FIRE_MODEL named '{}'",
                                  Header.getString(), Name));
  FaultRule.Header = Header.getString();
  FaultRule.Models = {Name};
}

static void readModels(const fs::path &Root, Rule &FaultRule) {
  if (const Yaml *Header = FaultRule.Source.findEntry("header"))
    return readUserModel(*Header, Root, FaultRule);
  bool IsCode = FaultRule.Kind == SiteKind::Code;
  if (!FaultRule.Source.findEntry("model") &&
      (IsCode || FaultRule.Kind == SiteKind::Call)) {
    FaultRule.Models = expandModelName(IsCode ? "classic" : "fail");
    return;
  }
  const Yaml &ModelNode = FaultRule.Source.requireEntry("model");
  // YAML parses the model name `null` as a null node.
  for (const Yaml &Element : ModelNode.NodeKind == Yaml::Kind::List
                                 ? ModelNode.getList()
                                 : std::vector<Yaml>{ModelNode})
    for (const std::string &Name :
         splitList(Element.NodeKind == Yaml::Kind::Null ? Element.Scalar
                                                        : Element.getString()))
      for (std::string &Model :
           ModelNode.runWithLocation([&] { return expandModelName(Name); })) {
        if (IsCode != (findMutant(Model) != nullptr))
          ModelNode.rejectValue(fmt::format(
              "'{}' is a {}", Name,
              IsCode ? "fault model, but 'code' accepts only mutants"
                     : "mutant, which requires the key 'code'"));
        if (std::ranges::find(FaultRule.Models, Model) ==
            FaultRule.Models.end())
          FaultRule.Models.push_back(std::move(Model));
      }
  if (FaultRule.Models.empty())
    ModelNode.rejectValue("'model' is empty; expected at least one model name");
}

static void checkCalls(const Yaml &LocationNode, const RuleSet &FaultConfig) {
  for (const std::string &Target : LocationNode.getStringList()) {
    if (findCall(FaultConfig.Calls, Target) ||
        std::ranges::any_of(FaultConfig.Calls, [&](const CallInfo &Call) {
          return matchesCall(Target, Call);
        }))
      continue;
    std::vector<std::string> CallNames;
    for (const CallInfo &Call : FaultConfig.Calls)
      CallNames.insert(CallNames.end(), {Call.Name, Call.Group});
    LocationNode.rejectValue(
        fmt::format("'{}' is not a known call, nor declared under 'calls'{}",
                    Target, formatSuggestion(Target, CallNames)));
  }
}

static std::vector<std::string> getAllowedKeys(const Rule &FaultRule) {
  std::vector<std::string> Keys = getTriggerKeys();
  Keys.insert(Keys.end(),
              {getKindName(FaultRule.Kind), "model", "file", "in", "profile"});
  if (FaultRule.Kind == SiteKind::Code)
    Keys.emplace_back("noise");
  else
    Keys.emplace_back("header");
  if (FaultRule.Kind == SiteKind::Attribute)
    Keys.emplace_back("store");
  for (const std::string &Name : FaultRule.Models)
    if (const FireModel *Model = fireFindModel(Name.c_str()))
      for (const FireParameter &Parameter : Model->Parameters)
        if (Parameter.Name)
          Keys.emplace_back(Parameter.Name);
  return Keys;
}

static Rule readRule(const Yaml &Entry, const RuleSet &FaultConfig,
                     uint64_t Seed) {
  Rule FaultRule{Entry};
  FaultRule.Seed = Seed;
  auto ReadFlag = [&](const char *Key) {
    return Entry.findEntry(Key) && Entry.requireEntry(Key).getBoolean();
  };
  auto ReadStrings = [&](const char *Key) {
    return Entry.findEntry(Key) ? Entry.requireEntry(Key).getStringList()
                                : std::vector<std::string>();
  };
  const Yaml &LocationNode = findLocationNode(Entry);
  std::string Key = toLowerCase(LocationNode.Key);
  if (Entry.findEntry("profile"))
    FaultRule.IsProfiled = ReadFlag("profile");
  if (Key == "combine") {
    Entry.expectKeys({"combine", "profile"});
    for (const Yaml &Element : LocationNode.getList()) {
      const Rule &Part =
          FaultRule.Parts.emplace_back(readRule(Element, FaultConfig, Seed));
      if (!Part.Parts.empty() || !Part.Patch.empty() || Part.IsSweep)
        Element.rejectValue(fmt::format("an element of 'combine' must be a "
                                        "single fault, but this one is a {}",
                                        !Part.Parts.empty() ? "combination"
                                        : Part.IsSweep      ? "sweep"
                                                            : "patch"));
    }
    if (FaultRule.Parts.size() < 2 || FaultRule.Parts.size() > FireMaxFaults)
      LocationNode.rejectValue(
          fmt::format("'combine' requires 2 to {} faults, but has {}",
                      static_cast<int>(FireMaxFaults), FaultRule.Parts.size()));
    return FaultRule;
  }
  if (Key == "patch") {
    Entry.expectKeys({"patch", "reverse", "profile"});
    FaultRule.Patch = LocationNode.getString();
    FaultRule.IsReversed = ReadFlag("reverse");
    FaultRule.Models = {"patch"};
    LocationNode.runWithLocation([&] {
      return readFile(FaultConfig.Root / FaultRule.Patch, MaxPatchBytes);
    });
    return FaultRule;
  }
  FaultRule.Kind = static_cast<SiteKind>(std::ranges::find(LocationKeys, Key) -
                                         LocationKeys.begin());
  FaultRule.Targets = LocationNode.getStringList();
  if (FaultRule.Targets.empty())
    LocationNode.rejectValue(fmt::format(
        "'{}' is empty; expected a name pattern, or \"*\" for all sites", Key));
  if (FaultRule.Kind == SiteKind::Call)
    checkCalls(LocationNode, FaultConfig);
  // Report a misspelt 'model' as an unknown key, not as a missing one.
  if (!Entry.findEntry("model"))
    Entry.expectKeys([&] {
      Rule RuleWithAllModels = FaultRule;
      for (const FireModel *Model : getFaultModels())
        RuleWithAllModels.Models.emplace_back(Model->Name);
      return getAllowedKeys(RuleWithAllModels);
    }());
  readModels(FaultConfig.Root, FaultRule);
  Entry.expectKeys(getAllowedKeys(FaultRule));
  readTrigger(FaultRule);
  checkParameters(FaultRule);
  FaultRule.Files = ReadStrings("file");
  FaultRule.Functions = ReadStrings("in");
  FaultRule.StoresValue = ReadFlag("store");
  FaultRule.KeepsNoise = ReadFlag("noise");
  return FaultRule;
}

/// Without `faults:`, each model applies to every compatible site.
static void addImpliedRules(const std::vector<std::string> &Models,
                            uint64_t Seed, RuleSet &FaultConfig) {
  using enum SiteKind;
  for (SiteKind Kind : {Code, Argument, Return, Attribute, Call}) {
    Rule FaultRule{{.Location = "--models"}, Kind, {"*"}};
    FaultRule.IsImplicit = true;
    FaultRule.Seed = Seed;
    for (const std::string &Model : Models)
      if ((Kind == Code) == (findMutant(Model) != nullptr))
        FaultRule.Models.push_back(Model);
    checkParameters(FaultRule);
    if (!FaultRule.Models.empty())
      FaultConfig.Rules.push_back(std::move(FaultRule));
  }
}

static bool filterModels(Rule &FaultRule,
                         const std::vector<std::string> &Models) {
  std::erase_if(FaultRule.Models, [&](const std::string &Model) {
    return std::ranges::find(Models, Model) == Models.end();
  });
  return !FaultRule.Models.empty() ||
         (!FaultRule.Parts.empty() &&
          std::ranges::all_of(FaultRule.Parts, [&](Rule &Part) {
            return filterModels(Part, Models);
          }));
}

RuleSet readRules(const FaultRequest &Request) {
  RuleSet FaultConfig{Request.Root.empty() ? Request.File.parent_path()
                                           : Request.Root};
  FaultConfig.Calls = getBuiltInCalls();
  std::vector<std::string> Models;
  for (const std::string &ModelList : Request.Models)
    for (const std::string &Name : splitList(ModelList))
      for (std::string &Model : expandModelName(Name))
        if (std::ranges::find(Models, Model) == Models.end())
          Models.push_back(std::move(Model));

  Yaml File = Request.File.empty() ? Yaml() : Yaml::loadFile(Request.File);
  if (const Yaml *Calls = File.findEntry("calls"))
    for (const Yaml &Entry : Calls->getEntries())
      FaultConfig.Calls.push_back(readCall(Entry));
  if (const Yaml *Releases = File.findEntry("releases"))
    FaultConfig.ReleaseFunctions = Releases->getStringList();
  const Yaml *Faults = File.findEntry("faults");
  if (!Faults) {
    addImpliedRules(Models.empty() ? expandModelName("classic") : Models,
                    Request.Seed, FaultConfig);
    return FaultConfig;
  }
  if (Faults->getList().empty())
    Faults->rejectValue(
        "'faults' is empty; omit it to select the classic mutants");
  for (const Yaml &Entry : Faults->getList())
    if (Rule FaultRule = readRule(Entry, FaultConfig, Request.Seed);
        Models.empty() || filterModels(FaultRule, Models))
      FaultConfig.Rules.push_back(std::move(FaultRule));
  if (FaultConfig.Rules.empty())
    Faults->rejectValue("no entry of 'faults' uses a model listed in --models");
  return FaultConfig;
}

void checkFaultRequest(const FaultRequest &Request) { readRules(Request); }

} // namespace fire
