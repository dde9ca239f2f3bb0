// Runs a campaign (`fire run`) in these stages:
//
//   build - golden run - plan - result cache - experiments - store
#pragma once

#include "campaign/Selection.h"
#include "results/Store.h"

namespace fire {

struct RunRequest {
  Selection Filter;
  bool IsFresh = false;
  bool DisableShortcuts = false;
  /// Called after each experiment completes.
  std::function<void(size_t CompletedCount, size_t TotalCount,
                     size_t CaughtCount)>
      ProgressCallback;
};

/// Locks the results directory, and marks its results as outdated until a new
/// plan is stored.
Store beginRun(const Settings &Config);

/// Marks any results in \p ResultsDirectory as outdated by a failed run.
void recordFailure(const fs::path &ResultsDirectory, std::string_view Message);

/// \p SharedBuild is a finished build that other campaigns use concurrently. It
/// is used only if the sandboxes can leave it unmodified.
Results runCampaign(const Settings &Config, const RunRequest &Request,
                    std::optional<BuildResult> SharedBuild = {});

/// Returns the campaign's faults, before sweep expansion. Throws if there are
/// none, unless Filter.SinceReference removed them all.
std::vector<Fault> selectFaults(const Settings &Config, const SiteList &Sites,
                                const Selection &Filter);

} // namespace fire
