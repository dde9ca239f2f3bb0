// The catalogue of mutants and fault models, built from their source files.
#pragma once

#include "core/Model.h"

#include <string>
#include <vector>

namespace fire {

struct MutantInfo {
  std::string Name;
  /// Its groups, and its G-SWFIT acronym if it has one.
  std::vector<std::string> Groups;
  std::string Help;
  bool isInGroup(std::string_view Group) const;
};

/// Both sorted by name.
const std::vector<MutantInfo> &getMutants();
const std::vector<const FireModel *> &getFaultModels();

const MutantInfo *findMutant(std::string_view Name);

/// Returns the names of all models and groups.
std::vector<std::string> getModelNames();

/// Returns the models that \p ModelOrGroup names, ignoring case. Throws with
/// the closest name as a suggestion if there are none.
std::vector<std::string> expandModelName(std::string_view ModelOrGroup);

/// Formats a mask of FireKind values as text.
std::string describeKinds(unsigned Kinds);

} // namespace fire
