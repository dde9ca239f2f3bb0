// Reads a campaign's settings: the command-line options merged with all keys of
// the fault file except the faults.
#pragma once

#include "build/Build.h"
#include "config/Rules.h"
#include "exec/Sandbox.h"
#include "options/Command.h"

namespace fire {

/// The command-line options that define a campaign, unresolved.
struct CampaignOptions {
  std::string File, Root, ResultsDirectory = ".fire";
  std::string BuildCommand, TestCommand, Models, Sandbox = "auto";
  std::vector<std::string> CMakeArgs, Files, ExcludedFiles;
  uint64_t Seed = 0;
  unsigned Jobs = 0;

  std::vector<Option> getOptions();
  /// The serialized form omits ResultsDirectory and Jobs.
  std::string serializeOptions() const;
  void deserializeOptions(const std::string &Serialized);
};

Option makeResultsOption(std::string &ResultsDirectory);

struct Workload {
  std::string Name, Command;
  std::vector<std::string> Outputs;        ///< Files to compare.
  std::vector<std::string> IgnorePatterns; ///< Patterns of lines that may vary.
  double AbsoluteTolerance = 0,
         RelativeTolerance = 0; ///< For numbers in the output.
  std::string CheckCommand;     ///< Replaces the output comparison.
  int ExpectedStatus = 0;       ///< The exit status of a passing run.
  bool ComparesStderr = false;  ///< In addition to stdout.
  std::string Signature;        ///< The serialized YAML, to detect changes.
  /// For a server, replaces Command: the `fire serve` command line.
  std::vector<std::string> ServeArguments;
  Nanoseconds Timeout{}; ///< Sum of the startup and reply timeouts.
};

struct Settings {
  CampaignOptions Options; ///< With absolute paths.
  BuildRequest Build;
  std::vector<std::string>
      TestCommands; ///< CTest is used if this and Workloads are empty.
  std::vector<Workload> Workloads;

  std::optional<Confinement> Sandbox; ///< Default: the strongest available.
  std::vector<std::string> WritablePaths, Services;
  bool AllowsNetwork = false;
  ResourceLimits LimitOverrides; ///< Nonzero fields replace derived limits.
  unsigned GoldenRunCount = 0;   ///< 0 derives it from the run time.
  ProfileRules Profiling;
  /// The serialized YAML of the fields above from WritablePaths on, to detect
  /// changes.
  std::string Signature;
};

/// Returns "" for the tests, if there are any, followed by each workload's
/// name.
std::vector<std::string> getSuiteNames(const Settings &Config);

/// Throws for errors in \p Options or the fault file that are detectable
/// without a build.
Settings readSettings(CampaignOptions Options);

} // namespace fire
