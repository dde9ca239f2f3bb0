// The published Tricorder method: clusters the baseline runs of all workloads
// with an increasing number of test runs of one workload, until a cluster
// contains only test runs.
#pragma once

#include "detect/Damicore.h"
#include "detect/Distance.h"
#include "detect/Verdict.h"

namespace fire::detect {

enum class Heuristic {
  Simple,      ///< Alarm at the first test-only cluster.
  Restrictive, ///< Alarm when two consecutive steps have one.
};

/// The state at the verdict. The leaves are the baseline runs in input order,
/// then the test runs that were used. Empty if there are too few runs.
struct Clustering {
  Tree JoinTree;
  std::vector<size_t> Clusters;
};

class Tricorder {
public:
  /// \p Workloads holds the baseline runs of each workload, which must outlive
  /// this object.
  Tricorder(std::vector<Runs> Workloads, Compressor Kind);

  /// Classifies \p Test, which are runs of the workload at \p Index.
  std::pair<Verdict, Clustering> classifyRuns(size_t Index, Runs Test,
                                              Heuristic Rule) const;

private:
  std::vector<Runs> Workloads;
  DistanceMatrix Baseline;
};

/// Returns the text to compress: the method's columns in its monitor's format,
/// independent of the format of the input file.
std::string formatTricorderText(const Profile &Run);

} // namespace fire::detect
