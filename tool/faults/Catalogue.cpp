#include "faults/Catalogue.h"

#include "support/Error.h"
#include "support/Text.h"

#include <algorithm>
#include <set>

namespace fire {

bool MutantInfo::isInGroup(std::string_view Group) const {
  return std::ranges::any_of(Groups, [&](const std::string &GroupName) {
    return toLowerCase(GroupName) == Group;
  });
}

const std::vector<MutantInfo> &getMutants() {
  static const std::vector<MutantInfo> CachedMutants = [] {
    std::vector<MutantInfo> Mutants = {
#define FIRE_MUTANT(Name, Groups, Help) {Name, splitList(Groups), Help},
#include "Mutants.inc"
        {"patch", {}, "Applies a diff that the fault file names."}};
    std::ranges::sort(Mutants, {}, &MutantInfo::Name);
    return Mutants;
  }();
  return CachedMutants;
}

const std::vector<const FireModel *> &getFaultModels() {
  static const std::vector<const FireModel *> CachedModels = [] {
    const FireModel *const *End = nullptr;
    const FireModel *const *Begin = fireGetModels(&End);
    std::vector<const FireModel *> Models(Begin, End);
    std::ranges::sort(Models, {}, [](const FireModel *Model) {
      return std::string_view(Model->Name);
    });
    return Models;
  }();
  return CachedModels;
}

const MutantInfo *findMutant(std::string_view Name) {
  auto It = std::ranges::find(getMutants(), Name, &MutantInfo::Name);
  return It == getMutants().end() ? nullptr : &*It;
}

std::vector<std::string> getModelNames() {
  std::set<std::string> Names;
  for (const MutantInfo &Mutant : getMutants()) {
    Names.insert(Mutant.Name);
    Names.insert(Mutant.Groups.begin(), Mutant.Groups.end());
  }
  for (const FireModel *Model : getFaultModels())
    Names.emplace(Model->Name);
  return {Names.begin(), Names.end()};
}

std::vector<std::string> expandModelName(std::string_view RequestedName) {
  std::string Name = toLowerCase(trimWhitespace(RequestedName));
  if (fireFindModel(Name.c_str()))
    return {Name};
  std::vector<std::string> Models;
  for (const MutantInfo &Mutant : getMutants())
    if (Mutant.Name == Name || Mutant.isInGroup(Name))
      Models.push_back(Mutant.Name);
  if (Models.empty())
    throwError("unknown model '{}'{}", RequestedName,
               formatSuggestion(Name, getModelNames()));
  return Models;
}

std::string describeKinds(unsigned Kinds) {
  if (Kinds == FireAllKinds)
    return "anything";
  constexpr std::pair<unsigned, const char *> Names[] = {
      {FireIntegers, "integers, enums"},      {FireBool, "bool"},
      {FireReal, "floating point"},           {FirePointer, "pointers"},
      {FireBytes, "strings, spans, buffers"}, {FireCall, "calls"}};
  std::string Text;
  for (auto [Kind, Name] : Names)
    if (Kinds & Kind)
      Text += (Text.empty() ? "" : ", ") + std::string(Name);
  return Text;
}

} // namespace fire
