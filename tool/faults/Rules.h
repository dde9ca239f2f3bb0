// Parses the rules of a fault file: targets, models and triggers. Performs all
// validation that needs no site list.
#pragma once

#include "faults/Calls.h"
#include "faults/Fault.h"

#include <optional>

namespace fire {

struct Rule {
  Yaml Source; ///< The models read their parameters from it.
  SiteKind Kind = SiteKind::Code;
  std::vector<std::string> Targets;
  std::vector<std::string> Files, Functions; ///< Globs that narrow the targets.
  std::vector<std::string> Models;
  std::string Header; ///< Defines a user-defined model.

  fs::path Patch;
  bool IsReversed = false;

  FireTrigger Trigger{};
  std::string Caller;
  bool IsSweep = false;
  uint64_t Seed = 0;

  bool StoresValue = false, KeepsNoise = false;
  std::optional<bool> IsProfiled;
  /// Generated from --models rather than a fault file, so it may match no site.
  bool IsImplicit = false;
  /// Under `combine`, the rules whose faults act together.
  std::vector<Rule> Parts;
};

struct RuleSet {
  fs::path Root;
  std::vector<Rule> Rules;
  std::vector<CallInfo> Calls; ///< The built-in ones, then the user's.
  std::vector<std::string>
      ReleaseFunctions; ///< Globs: functions that free memory.
};

RuleSet readRules(const FaultRequest &Request);

} // namespace fire
