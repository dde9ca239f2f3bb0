// fire detect: compares stored runs with those of a baseline.
#include "cli/Profiling.h"

#include "detect/Sequential.h"
#include "monitor/RunDirectory.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <algorithm>

namespace fire {
namespace {

using namespace detect;
using monitor::RunSet;

struct {
  std::string BaselineDirectory, TestDirectory, Columns, Interval = "100ms";
  std::string Method = "sequential", HeuristicName, CompressorName, TreeFile;
  VerdictOptions Verdicts;
} Options;

const std::vector<std::string> Methods{"sequential", "tricorder"},
    Heuristics{"simple", "restrictive"}, Compressors{"zlib", "ppmd"};

/// Whether \p Value is the second of two choices. The first is the default.
bool isSecondChoice(std::string_view Flag, const std::string &Value,
                    const std::vector<std::string> &Choices) {
  std::string LowerValue = toLowerCase(Value);
  if (!LowerValue.empty() && LowerValue != Choices[0] &&
      LowerValue != Choices[1])
    throwError("{} must be {} or {}, but is '{}'", Flag, Choices[0], Choices[1],
               Value);
  return LowerValue == Choices[1];
}

std::string getWorkloadName(const RunSet &Set) {
  return fs::absolute(Set.Files[0]).lexically_normal().parent_path().filename();
}

size_t findBaseline(const std::vector<RunSet> &Baseline, const RunSet &Test,
                    size_t TestCount) {
  std::vector<std::string> Names;
  Names.reserve(Baseline.size());
  for (const RunSet &BaselineSet : Baseline)
    Names.push_back(getWorkloadName(BaselineSet));
  bool IsUnnamed = Baseline[0].Workload.empty() || Test.Workload.empty();
  if (IsUnnamed && Baseline.size() == 1 && TestCount == 1)
    return 0;
  auto It = std::ranges::find(Names, getWorkloadName(Test));
  if (It == Names.end())
    throwError("{} has no runs of the workload '{}'{}",
               Options.BaselineDirectory, getWorkloadName(Test),
               formatSuggestion(getWorkloadName(Test), Names));
  return It - Names.begin();
}

void appendRunNames(std::vector<std::string> &Names, const char *Version,
                    const RunSet &Set) {
  for (const fs::path &File : Set.Files)
    Names.push_back(fs::path(Version) / Set.Workload / File.filename());
}

ExitCode runDetectCommand() {
  bool UseTricorder = isSecondChoice("--method", Options.Method, Methods);
  auto StopHeuristic = Heuristic(
      isSecondChoice("--heuristic", Options.HeuristicName, Heuristics));
  auto CompressorKind = Compressor(
      isSecondChoice("--compressor", Options.CompressorName, Compressors));
  if (!UseTricorder &&
      !(Options.HeuristicName + Options.CompressorName + Options.TreeFile)
           .empty())
    throwError("--heuristic, --compressor and --tree require --method "
               "tricorder, but --method is '{}'",
               Options.Method);
  double FalseAlarmRate = Options.Verdicts.getFalseAlarmRate();
  monitor::CsvLayout Layout{monitor::parseColumns(Options.Columns),
                            parseInterval(Options.Interval)};
  std::vector<RunSet> Baseline =
      monitor::readRuns(Options.BaselineDirectory, Layout);
  std::vector<RunSet> Tests = monitor::readRuns(Options.TestDirectory, Layout);
  monitor::requireSameColumns(Baseline[0], Tests[0]);
  std::vector<size_t> BaselineIndices;
  BaselineIndices.reserve(Tests.size());
  for (const RunSet &Test : Tests)
    BaselineIndices.push_back(findBaseline(Baseline, Test, Tests.size()));

  std::vector<Runs> Workloads;
  std::vector<std::string> LeafNames;
  for (const RunSet &BaselineSet : Baseline) {
    Workloads.emplace_back(BaselineSet.Runs);
    appendRunNames(LeafNames, "baseline", BaselineSet);
  }
  std::optional<Tricorder> Clusterer;
  if (UseTricorder)
    Clusterer.emplace(Workloads, CompressorKind);

  std::vector<WorkloadVerdict> Reports;
  std::string NewickText;
  for (size_t I = 0; I < Tests.size(); ++I) {
    WorkloadVerdict &WorkloadReport = Reports.emplace_back(
        WorkloadVerdict{.Workload = getWorkloadName(Tests[I]),
                        .Baseline = Workloads[BaselineIndices[I]],
                        .Test = Tests[I].Runs});
    if (!Clusterer) {
      WorkloadReport.Result = detectSequentially(
          WorkloadReport.Baseline, WorkloadReport.Test, FalseAlarmRate);
      continue;
    }
    std::tie(WorkloadReport.Result, WorkloadReport.RunClustering) =
        Clusterer->classifyRuns(BaselineIndices[I], WorkloadReport.Test,
                                StopHeuristic);
    appendRunNames(WorkloadReport.LeafNames = LeafNames, "test", Tests[I]);
    if (WorkloadReport.RunClustering.JoinTree.LeafCount)
      NewickText += toNewick(WorkloadReport.RunClustering.JoinTree,
                             WorkloadReport.LeafNames);
  }
  if (!Options.TreeFile.empty())
    writeFile(Options.TreeFile, NewickText);
  return Options.Verdicts.reportVerdicts(Reports);
}

const Registration<Command> DetectCommand(
    {"detect", "Compare recorded runs with those of a baseline",
     "fire detect baseline candidate -o profiles.html",
     Options.Verdicts.appendOptionsTo(
         {{"BASELINE", &Options.BaselineDirectory,
           "The directory of baseline runs, optionally one subdirectory per "
           "workload",
           true},
          {"TEST", &Options.TestDirectory,
           "The directory of runs of the version under test", true},
          {"--columns", &Options.Columns,
           "The columns of files with no header, such as cpu,rss,io-ops"},
          {"--interval", &Options.Interval,
           "The time between the rows of files with no time column"},
          Option{"--method", &Options.Method, "sequential or tricorder"}
              .setChoices(Methods),
          Option{"--heuristic", &Options.HeuristicName,
                 "For tricorder: simple (the default) or restrictive"}
              .setChoices(Heuristics),
          Option{"--compressor", &Options.CompressorName,
                 "For tricorder: zlib (the default) or ppmd"}
              .setChoices(Compressors),
          {"--tree", &Options.TreeFile,
           "For tricorder: write each workload's tree to this Newick file"}}),
     runDetectCommand});

} // namespace
} // namespace fire
