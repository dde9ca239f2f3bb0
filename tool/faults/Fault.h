// Expands the `faults:` rules of a fault file against a site list. fire and
// fire-rewrite both do this, and compute the same faults and ids.
#pragma once

#include "abi/Control.h"
#include "faults/Site.h"
#include "support/Yaml.h"

namespace fire {

/// One site with its model and trigger.
struct FaultPart {
  const Site *FaultSite = nullptr;
  FireFault RuntimeFault{}; ///< To copy into FireControl::Faults.
  std::string Caller;       ///< The pattern hashed into Trigger.CallerId.
  std::string Header;       ///< Defines the model, if it is user-defined.
  std::string Origin;       ///< "file:line" of the rule.
};

struct Fault {
  /// For a permanent mutant, the site's id.
  std::string Id;
  std::string Model;
  /// The model's parameters and the trigger as text, or a mutant's change.
  std::string Description;
  /// For a sweep, the part of Description that its steps share.
  std::string SweepDescription;
  /// More than one when the fault file combines faults.
  std::vector<FaultPart> Parts;
  /// Set by `at: each`. A template for makeSweepStep, never run directly.
  bool IsSweep = false;
  /// Whether its resource profile is also checked: true for a resource mutant,
  /// a patch, or a rule with `profile: true`.
  bool IsProfiled = false;

  const Site &getSite() const { return *Parts.front().FaultSite; }
  /// Whether it injects at every hit, independently of earlier hits.
  bool isPermanent() const;
  /// Whether a campaign enables it at run time, rather than building a variant.
  bool isSwitched() const;
};

/// The user's selection of faults.
struct FaultRequest {
  fs::path File; ///< A fault file; may be empty.
  /// The names and groups from --models. Without `faults:`, they apply to every
  /// site. Otherwise they filter the rules by model.
  std::vector<std::string> Models;
  uint64_t Seed = 0;
  fs::path Root; ///< Base of relative paths; defaults to File's directory.
};

/// Throws for the errors in \p Request that can be detected without a site
/// list. Reads only the file's `faults`, `calls` and `releases` keys.
void checkFaultRequest(const FaultRequest &Request);

/// Returns the faults, which point into \p Sites. With neither `faults:` nor
/// models, they are the classic mutants. Throws if a target matches no site, or
/// a model is incompatible with its site.
std::vector<Fault> planFaults(const FaultRequest &Request,
                              const SiteList &Sites);

/// Returns the step of \p Sweep that injects only at hit \p Hit.
Fault makeSweepStep(const Fault &Sweep, uint64_t Hit);

/// Formats \p Sample as text, such as "hit 2: 41 -> 49".
std::string describeSample(const FireSample &Sample);

} // namespace fire
