// Selects the sites to instrument, and computes what their faults require.
#pragma once

#include "faults/Rules.h"
#include "rewrite/model/Analysis.h"

#include <unordered_map>

namespace fire {

struct SelectedSite {
  unsigned Features = 0; ///< A ProbeFeature mask.
  /// The faults of this site that FIRE_FAULT can select, by id.
  std::vector<std::pair<uint64_t, FireFault>> Faults;
  std::set<std::string> Headers; ///< The headers of user-defined models.
};

struct SiteSelection {
  std::unordered_map<std::string, SelectedSite> Sites; ///< By id.
  std::map<std::string, uint64_t> Callers; ///< The id of each pattern.
  SiteList OutputList;
  std::vector<FaultEntry> Faults;
};

struct SelectOptions {
  FaultRequest Request;
  /// Selects only the sites that `fire run` uses. It passes the faults at run
  /// time, so they are not embedded.
  bool IsCampaign = false;
  std::set<std::string> DroppedIds;
  bool shouldSelectAll() const {
    return !IsCampaign && Request.File.empty() && Request.Models.empty();
  }
};

/// Sets the site kinds, operators and calls that the parser must find.
void configureParsing(const SelectOptions &Options, const RuleSet &Rules,
                      ParseOptions &ParserOptions);

SiteSelection selectSites(ProgramAnalysis &Program,
                          const SelectOptions &Options, const RuleSet &Rules);

} // namespace fire
