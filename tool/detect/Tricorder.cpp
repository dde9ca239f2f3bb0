#include "detect/Tricorder.h"

#include "detect/Sequential.h"
#include "support/Error.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace fire::detect {

using namespace monitor;

/// The method needs a median of 10 runs to raise an alarm, so the absence of an
/// alarm after fewer runs is inconclusive.
static constexpr size_t MinTestRuns = 10, MinBaselineRuns = 5;
/// Each step takes time cubic in the number of runs.
static constexpr size_t MaxRuns = 1000;

std::string formatTricorderText(const Profile &Run) {
  std::vector<Column> Metrics{Cpu, Rss, IoOps, IoBytes, Gpu, GpuMemory};
  std::erase_if(Metrics, [&](Column Metric) { return !Run.hasColumn(Metric); });
  if (Metrics.empty())
    throwError("--method tricorder requires a CPU, RSS, I/O or GPU column, but "
               "the profile has none");
  std::string Text;
  for (size_t Row = 0; Row < Run.getRowCount(); ++Row) {
    for (Column Metric : Metrics) {
      Text += fmt::format("{:.1f}", Run[Metric][Row]);
      if (Metric != Cpu && Text.ends_with(".0"))
        Text.resize(Text.size() - 2);
      Text += ';';
    }
    Text.back() = '\n';
  }
  return Text;
}

static void addRuns(DistanceMatrix &Matrix, Runs NewRuns) {
  if (Matrix.getRows().size() + NewRuns.size() > MaxRuns)
    throwError("--method tricorder supports at most {} runs, but got at least "
               "{}; use fewer runs, or --method sequential",
               MaxRuns, Matrix.getRows().size() + NewRuns.size());
  Matrix.addTexts(NewRuns | std::views::transform(formatTricorderText) |
                  std::ranges::to<std::vector>());
}

Tricorder::Tricorder(std::vector<Runs> WorkloadRuns, Compressor Kind)
    : Workloads(std::move(WorkloadRuns)), Baseline(Kind) {
  std::vector<Profile> BaselineRuns;
  for (Runs Workload : Workloads)
    BaselineRuns.insert(BaselineRuns.end(), Workload.begin(), Workload.end());
  addRuns(Baseline, BaselineRuns);
}

std::pair<Verdict, Clustering> Tricorder::classifyRuns(size_t Index, Runs Test,
                                                       Heuristic Rule) const {
  Clustering State;
  if (Workloads[Index].size() < MinBaselineRuns)
    return {};
  const size_t BaselineCount = Baseline.getRows().size();
  DistanceMatrix Matrix = Baseline;
  size_t ConsecutiveCount = 0;
  for (size_t Count = 1; Count <= Test.size(); ++Count) {
    // Add runs in batches, so that each earlier run is compressed once per
    // batch.
    if (Runs RemainingRuns = Test.subspan(Count - 1);
        BaselineCount + Count > Matrix.getRows().size())
      addRuns(Matrix,
              RemainingRuns.first(std::min<size_t>(RemainingRuns.size(), 10)));
    State.JoinTree = joinNeighbours(
        std::span(Matrix.getRows()).first(BaselineCount + Count));
    State.Clusters = findClusters(State.JoinTree);
    // Clusters are numbered in order of appearance, and test runs come last.
    auto FirstTest = State.Clusters.begin() + BaselineCount;
    bool HasTestOnlyCluster =
        *std::max_element(FirstTest, State.Clusters.end()) >
        *std::max_element(State.Clusters.begin(), FirstTest);
    ConsecutiveCount = HasTestOnlyCluster ? ConsecutiveCount + 1 : 0;
    if (ConsecutiveCount == (Rule == Heuristic::Simple ? 1 : 2))
      return {{true, Count,
               diagnoseDifference(Workloads[Index], Test.first(Count))},
              State};
  }
  return {{Test.size() < MinTestRuns ? std::nullopt : std::optional(false),
           Test.size()},
          State};
}

} // namespace fire::detect
