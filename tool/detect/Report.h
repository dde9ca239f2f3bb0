// Converts verdicts to text, JSON, HTML and an exit status.
#pragma once

#include "detect/Counts.h"
#include "detect/Tricorder.h"
#include "support/Error.h"

namespace fire::detect {

/// A workload's verdict and its supporting data.
struct WorkloadVerdict {
  std::string Workload;
  Verdict Result;
  Runs Baseline, Test;
  /// Set by the tricorder method only, with a name for each leaf of the tree.
  Clustering RunClustering;
  std::vector<std::string> LeafNames;
  /// Set only if FIRE built both versions.
  std::vector<CountChange> CountChanges;
};

/// Such as "peak RSS 4.1 MiB -> 9.8 MiB (+139%) from 0.02 s on; looks like:
/// leak".
std::string describeDiagnosis(const Diagnosis &Explanation);

std::string toText(const std::vector<WorkloadVerdict> &Verdicts);
std::string toJson(const std::vector<WorkloadVerdict> &Verdicts);
/// Overlays the runs of both versions, and includes the dendrogram if any.
std::string toHtml(const std::vector<WorkloadVerdict> &Verdicts);

/// An anomaly takes precedence over an undecided workload.
ExitCode getExitStatus(const std::vector<WorkloadVerdict> &Verdicts);

} // namespace fire::detect
