// --fail-under, which `fire run`, `merge` and `report` share.
#pragma once

#include "options/Command.h"
#include "results/Results.h"

namespace fire {

struct ScoreGate {
  std::string MinScore;

  Option getOption();
  /// Throws if MinScore is not a percentage.
  void validateMinScore() const;
  /// Returns GateFailed, and prints the reason to standard error, if
  /// \p CampaignResult fails the gate.
  ExitCode checkResults(const Results &CampaignResult) const;
};

} // namespace fire
