// The results of a campaign, as plain values that every report is generated
// from.
#pragma once

#include "faults/Site.h"
#include "results/Timeline.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fire {

enum class Outcome {
  NotReached,
  Masked,
  Anomaly,
  WrongOutput,
  Detected,
  Crash,
  Hang,
  Exhausted,
  Error,
};

/// Indexed by Outcome.
inline constexpr std::array OutcomeNames = {
    "not-reached", "masked", "anomaly",   "wrong-output", "detected",
    "crash",       "hang",   "exhausted", "error"};

inline const char *getOutcomeName(Outcome Result) {
  return OutcomeNames[static_cast<size_t>(Result)];
}

inline bool isCaught(Outcome Result) {
  return Result != Outcome::NotReached && Result != Outcome::Masked &&
         Result != Outcome::Error;
}

inline constexpr double NoRecovery = -1;

/// The result of one experiment. Its strings are raw program output: they may
/// contain control characters, and need not be UTF-8.
struct Verdict {
  Outcome Result = Outcome::Error;
  std::string CaughtBy; ///< The test that caught the fault.
  std::string Reason;   ///< One line, such as "killed by SIGSEGV".
  uint64_t Hits = 0, Injections = 0;
  std::string Injected; ///< The first injections, one per line.
  /// The tail of the output, or its diff against the golden run's output.
  std::string Output;
  double Seconds = 0; ///< CPU time.
  /// The number of runs that the profile verdict used; 0 if there is none.
  uint64_t ProfiledRuns = 0;
  bool IsUndecided = false; ///< Too few profiled runs for a clean verdict.
  /// The time that a server took to return to normal service; infinite if it
  /// never did.
  double RecoverySeconds = NoRecovery;
  Timeline TimeSeries;
};

/// A verdict and the tests that it depends on.
struct ExperimentResult {
  Verdict FinalVerdict;
  std::string CatchingTest; ///< Empty unless the fault was caught.
  bool RanAllTests = false; ///< Including non-covering tests.
};

/// The unmodified program, profiled in the same way as a fault.
struct Control {
  std::string Workload;
  bool IsPlainBuild = true; ///< False for the switchable build.
  Verdict FinalVerdict;
  std::string Shard;
};

/// One fault against the tests or one workload.
struct Experiment {
  bool isMutant() const { return Kind == "code"; }

  std::string Id, FaultId;
  std::string Workload; ///< Empty for the tests.
  std::string Kind, Model;
  std::string File, Function;
  unsigned Line = 0, Column = 0, EndLine = 0, EndColumn = 0;
  std::string Change;        ///< A mutant's change, or a model and its trigger.
  std::string Before, After; ///< A mutant's original and mutated text.
  Verdict FinalVerdict;
  /// A mutant's source change: edits of File, or else a diff.
  std::vector<Edit> Edits;
  std::string Patch;
};

struct Results {
  bool isFinished() const { return Experiments.size() >= PlannedCount; }

  std::string Root;
  /// The finished experiments, by file and line.
  std::vector<Experiment> Experiments;
  uint64_t PlannedCount = 0; ///< The experiment count of the finished campaign.
  /// The size of the sampled population; 0 if the campaign is not a sample.
  uint64_t Population = 0;
  std::string Shard;         ///< Such as "2/3"; empty for a whole campaign.
  uint64_t SkippedSites = 0; ///< Sites that could not be instrumented.
  /// Notes for the report, such as a flaky test that was excluded.
  std::vector<std::string> Notes;
  std::vector<Control> Controls;
  /// The experiments' source files as of the campaign, where available.
  std::map<std::string, std::string> Sources;
  std::string Directory = ".fire"; ///< The results path, as the user gave it.
  /// Why the latest run ended early; empty if it did not. The experiments may
  /// then be those of an earlier run.
  std::string Failure;
  std::vector<UnanalyzedFile> UnanalyzedFiles;
  std::vector<FilterCount> Filters;
  uint64_t ReusedCount =
      0; ///< Experiments that the latest run did not execute.
};

std::vector<std::span<const Experiment>> splitByFile(const Results &Results);

/// A percentage with its 95% interval.
struct Rate {
  double Percent = 0, Low = 0, High = 0;
};

/// Returns the Wilson interval for \p Successes out of \p SampleSize, where the
/// sample is \p SampledFraction of its population.
Rate estimateRate(uint64_t Successes, uint64_t SampleSize,
                  double SampledFraction);

struct Summary {
  std::array<uint64_t, OutcomeNames.size()> Counts{};
  uint64_t Caught = 0, Reached = 0, Scored = 0; ///< Errors are not scored.
  double SampledFraction = 1;                   ///< For estimateRate.
  /// Over all faults and over the reached ones; absent if there are none.
  std::optional<Rate> Score, ReachedScore;

  uint64_t getCount(Outcome Result) const {
    return Counts[static_cast<size_t>(Result)];
  }
};

Summary summarizeResults(const Results &Results);

} // namespace fire
