#include "campaign/Campaign.h"

#include "build/Snapshot.h"
#include "campaign/ProgressBar.h"
#include "campaign/ResultCache.h"
#include "campaign/ShardIdentity.h"
#include "experiment/ExecutionStrategy.h"
#include "experiment/Profiler.h"
#include "results/Merge.h"
#include "results/Redaction.h"
#include "support/Log.h"
#include "support/Text.h"
#include "support/Units.h"

#include <algorithm>
#include <deque>
#include <fmt/format.h>
#include <span>

namespace fire {
namespace {

constexpr uint64_t MaxSweepSteps = 200'000;

class Campaign {
public:
  Campaign(const Settings &Config, const RunRequest &Request,
           Store &ResultStore, BuildResult InstrumentedBuild)
      : Config(Config), Request(Request), ResultStore(ResultStore),
        ProjectBuild(std::move(InstrumentedBuild)),
        Faults(selectFaults(Config, ProjectBuild.Sites, Request.Filter)),
        Suites(findTestSuites(Config, ProjectBuild)),
        Cache(Config, ProjectBuild, InitialSuites, !Request.DisableShortcuts,
              ResultStore) {}

  void run();

private:
  std::string computeCampaignId() const;
  ExperimentKey getExperimentKey(const PlannedExperiment &Entry) const {
    return {Entry.TargetFault->Id, Suites[Entry.SuiteIndex].WorkloadName};
  }
  GoldenRequest makeGoldenRequest() const;
  void performGoldenRuns();
  void createStrategies();
  void expandSweeps();
  void saveMetadata();
  void saveOmissions();
  void loadCachedResults();
  void savePlan(size_t Count);
  void recordResult(size_t Index, const ExperimentResult &Result);
  void recordOutcome(size_t Index, Outcome Result);
  void runExperiments(size_t Count);
  void runProfiles(std::vector<ExperimentTask> Tasks);
  void runUntilMargin();

  const Settings &Config;
  const RunRequest &Request;
  Store &ResultStore;
  BuildResult ProjectBuild;
  std::vector<Fault> Faults;
  const size_t FaultCount = Faults.size(); ///< Before sweep expansion.
  std::vector<TestSuite> Suites;
  const std::vector<TestSuite> InitialSuites =
      Suites; ///< Before any golden run.
  ResultCache Cache;
  std::string CampaignId;
  int64_t InputsId = 0;
  bool IsFresh = Request.IsFresh;

  std::optional<SandboxPool> Pool;
  std::vector<FlakyTest> FlakyTests;
  size_t ReportedFlakyCount = 0;
  std::deque<ExperimentRunner> Runners; ///< One per test suite.
  std::optional<VariantRunner> VariantBuilds;
  std::unique_ptr<ExecutionStrategy> SwitchStrategy, VariantStrategy,
      ProfileStrategy;

  std::vector<PlannedExperiment> Experiments;
  size_t PopulationSize = 0;
  std::vector<std::optional<Outcome>> Outcomes; ///< Indexed by experiment.
  size_t CompletedCount = 0, CaughtCount = 0;
  /// The catching test of each invalidated result, by experiment index.
  std::map<size_t, std::string> TestHints;
};

/// The id is identical for all shards of a campaign, on any machine.
std::string Campaign::computeCampaignId() const {
  std::string Text =
      fmt::format("{} {} {} {} {} {} {} {}", Config.Signature,
                  Config.Build.Command, fmt::join(Config.Build.CMakeArgs, " "),
                  fmt::join(Config.TestCommands, "\n"), Config.Options.Seed,
                  Request.Filter.SampleSize.value_or(0),
                  Request.Filter.MarginText, Suites[0].Tests.size());
  for (const Workload &WorkloadSpec : Config.Workloads)
    Text += WorkloadSpec.Signature;
  for (const Fault &SelectedFault : Faults)
    Text +=
        fmt::format("{} {}", SelectedFault.Id, computeFaultHash(SelectedFault));
  for (const SuiteTest &Test : Suites[0].Tests)
    Text += Test.getName();
  return makeId(Text);
}

GoldenRequest Campaign::makeGoldenRequest() const {
  return {Config,
          size_t(std::ranges::count_if(ProjectBuild.Sites.Sites,
                                       &Site::IsSwitchable)),
          !Request.DisableShortcuts};
}

void Campaign::createStrategies() {
  ExperimentContext Context{
      makeGoldenRequest(), ProjectBuild, Suites,       Runners,
      FlakyTests,          *Pool,        VariantBuilds};
  SwitchStrategy = makeSwitchStrategy(Context);
  VariantStrategy = makeVariantStrategy(Context);
  ProfileStrategy = makeProfileStrategy(Context, [this](const Control &Result) {
    ResultStore.saveControl(Result);
  });
}

void Campaign::performGoldenRuns() {
  Runners.clear();
  Suites = InitialSuites;
  for (TestSuite &Suite : Suites) {
    Suite = runGoldenPhase(makeGoldenRequest(), *Pool, Suite, FlakyTests);
    Runners.emplace_back(Suite, !Request.DisableShortcuts);
  }
  for (; ReportedFlakyCount < FlakyTests.size(); ++ReportedFlakyCount)
    logInfo(
        "excluding the flaky test {}, which failed with no fault enabled: {}",
        FlakyTests[ReportedFlakyCount].getName(),
        trimWhitespace(FlakyTests[ReportedFlakyCount].FailureMessage));
}

/// Replaces each sweep by one fault for each hit of the golden run.
void Campaign::expandSweeps() {
  if (std::ranges::none_of(Faults, &Fault::IsSweep))
    return;
  std::vector<uint64_t> HitCounts(Faults.size());
  Pool->runParallel(Faults.size(), [&](Executor &TestExecutor, size_t I) {
    for (const ExperimentRunner &Runner : Runners)
      if (Faults[I].IsSweep)
        HitCounts[I] =
            std::max(HitCounts[I], Runner.countHits(TestExecutor, Faults[I]));
  });
  std::vector<Fault> ExpandedFaults;
  uint64_t StepCount = 0;
  for (size_t I = 0; I < Faults.size(); ++I) {
    StepCount += HitCounts[I];
    if (StepCount > MaxSweepSteps)
      throwError("{}:{}: this site has {} hits, so `at: each` exceeds the "
                 "limit of {} faults; use a smaller workload or fewer sites",
                 Faults[I].getSite().File, Faults[I].getSite().Line,
                 HitCounts[I], MaxSweepSteps);
    // A site with no hits keeps one step, so that it is reported as not
    // reached.
    for (uint64_t Hit = 1; Hit <= std::max<uint64_t>(HitCounts[I], 1); ++Hit)
      ExpandedFaults.push_back(Faults[I].IsSweep ? makeSweepStep(Faults[I], Hit)
                                                 : Faults[I]);
  }
  Faults = std::move(ExpandedFaults);
}

void Campaign::saveMetadata() {
  std::vector<std::string> Notes;
  if (Pool && !Pool->getIsolationWarning().empty())
    Notes.push_back(Pool->getIsolationWarning());
  for (const FlakyTest &Flaky : FlakyTests)
    Notes.push_back(fmt::format("the flaky test {} is excluded: it both passes "
                                "and fails with no fault enabled",
                                Flaky.getName()));
  if (Config.Workloads.empty() &&
      std::ranges::any_of(Faults, &Fault::IsProfiled))
    Notes.emplace_back("no resource profile was recorded, because tests only "
                       "pass or fail; add `workloads` to the fault file");
  if (Faults.empty())
    Notes.push_back("no fault is on a line changed since " +
                    Request.Filter.SinceReference);
  const std::string &ShardText = Request.Filter.ShardText;
  for (const auto &[Name, Value] : std::map<std::string, std::string>{
           {"root", Config.Build.Root},
           {"options", Config.Options.serializeOptions()},
           {"campaign", CampaignId},
           {"shard", ShardText},
           {"population",
            std::to_string(Request.Filter.isSampled() ? PopulationSize : 0)},
           {"skipped",
            std::to_string(ProjectBuild.Sites.SkippedRegions.size())},
           {"notes", fmt::format("{}", fmt::join(Notes, "\n"))}})
    ResultStore.setMetadata(Name, Value);
  ResultStore.clearPlan();
  std::set<std::string> Files(std::from_range, ResultStore.listSourceFiles());
  for (const Fault &SelectedFault : Faults)
    Files.insert(SelectedFault.getSite().File);
  std::map<std::string, std::string> Sources;
  for (const std::string &File : Files)
    if (fs::path Path = ProjectBuild.Layout.SnapshotDirectory / File;
        fs::is_regular_file(Path))
      Sources[File] = readFile(Path);
  ResultStore.setSources(Sources);
  for (const char *Prefix : {"request", ShardInputPrefix})
    ResultStore.deleteMetadataByPrefix(Prefix);
  if (!ShardText.empty())
    saveShardIdentity(Cache.getInputs(), ProjectBuild.Layout, ResultStore);
  saveOmissions();
}

/// Also clears the mark of an unfinished run.
void Campaign::saveOmissions() {
  std::vector<UnanalyzedFile> UnanalyzedFiles = ProjectBuild.UnanalyzedFiles;
  std::vector<FilterCount> Filters = ProjectBuild.Sites.Filters;
  if (!Request.Filter.SinceReference.empty()) {
    std::erase_if(UnanalyzedFiles, [&](const UnanalyzedFile &Entry) {
      return !Request.Filter.ChangedLines.contains(Entry.File);
    });
    if (size_t Count =
            planFaults(Config.Build.Faults, ProjectBuild.Sites).size() -
            FaultCount)
      Filters.push_back({"--since", Count, "fault"});
  }
  ResultStore.setOmissions(UnanalyzedFiles, Filters);
  ResultStore.deleteMetadataByPrefix("failure");
}

/// Loads the valid results of the planned experiments, and deletes their other
/// results. Keeps the results of all other experiments.
void Campaign::loadCachedResults() {
  if (IsFresh || !Cache.isUpToDate())
    ResultStore.deleteControls();
  std::map<std::pair<std::string_view, std::string_view>, size_t> IndexByKey;
  for (size_t I = 0; I < Experiments.size(); ++I)
    IndexByKey[{Experiments[I].TargetFault->Id,
                Suites[Experiments[I].SuiteIndex].WorkloadName}] = I;
  Outcomes.assign(Experiments.size(), {});
  CompletedCount = CaughtCount = 0;
  TestHints.clear();
  std::vector<std::pair<ExperimentKey, CachedResult>> CachedResults;
  ResultStore.forEachCachedResult(
      [&](const ExperimentKey &Key, CachedResult Cached) {
        CachedResults.emplace_back(Key, std::move(Cached));
      });
  for (const auto &[Key, Cached] : CachedResults) {
    bool IsCaughtByFlakyTest =
        std::ranges::any_of(FlakyTests, [&](const FlakyTest &Flaky) {
          return Flaky.TestName == Cached.CatchingTest &&
                 (Flaky.CaseName.empty() || Flaky.CaseName == Cached.CaughtBy);
        });
    auto It = IndexByKey.find(Key);
    if (It == IndexByKey.end()) {
      if (IsCaughtByFlakyTest || !Cached.InputsId)
        ResultStore.deleteResult(Key);
      else if (!Cache.isUnplannedResultValid(Cached, Key.second))
        ResultStore.discardRetained(Key);
      continue;
    }
    const auto &[Id, TargetFault, SuiteIndex] = Experiments[It->second];
    if (!IsFresh && !IsCaughtByFlakyTest &&
        Cached.FaultHash == computeFaultHash(*TargetFault) &&
        Cache.isResultValid(
            Cached, Suites[SuiteIndex],
            TargetFault->isSwitched() &&
                !shouldProfile(*TargetFault, Suites[SuiteIndex]),
            Runners[SuiteIndex].getCoverage(*TargetFault))) {
      ResultStore.setOrigin(Key, InputsId, Cached.FaultHash);
      recordOutcome(It->second, Cached.Result);
      continue;
    }
    ResultStore.deleteResult(Key);
    if (!IsFresh && !Cached.CaughtBy.empty())
      TestHints[It->second] = Cached.CaughtBy;
  }
  ResultStore.setMetadata("reused", std::to_string(CompletedCount));
}

void Campaign::savePlan(size_t Count) {
  ResultStore.clearPlan();
  for (const PlannedExperiment &Entry : std::span(Experiments).first(Count))
    ResultStore.addToPlan(Entry.Id, *Entry.TargetFault,
                          Suites[Entry.SuiteIndex].WorkloadName);
  ResultStore.setMetadata("planned", std::to_string(Count));
  Cache.deleteOutdatedInputs();
}

void Campaign::recordResult(size_t Index, const ExperimentResult &Result) {
  ExperimentKey Key = getExperimentKey(Experiments[Index]);
  ResultStore.runTransaction([&] {
    ResultStore.saveResult(Key, Result);
    ResultStore.setOrigin(Key, InputsId,
                          computeFaultHash(*Experiments[Index].TargetFault));
  });
  recordOutcome(Index, Result.FinalVerdict.Result);
}

void Campaign::recordOutcome(size_t Index, Outcome Result) {
  Outcomes[Index] = Result;
  ++CompletedCount;
  CaughtCount += isCaught(Result);
  if (Request.ProgressCallback)
    Request.ProgressCallback(CompletedCount, Experiments.size(), CaughtCount);
}

/// Profiles serially, after all other experiments, which would add noise.
void Campaign::runProfiles(std::vector<ExperimentTask> Tasks) {
  if (Tasks.empty())
    return;
  logInfo("profiling {} experiments", Tasks.size());
  // Group by fault so that each variant is built once.
  std::ranges::sort(Tasks, {}, [](const ExperimentTask &Task) {
    return std::pair(Task.TargetFault, Task.Index);
  });
  ProgressBar Indicator(Tasks.size());
  ProfileStrategy->runBatch(
      Tasks, [&](const ExperimentTask &Task, const ExperimentResult &Result) {
        recordResult(Task.Index, Result);
        Indicator.recordCompletion(isCaught(Result.FinalVerdict.Result));
      });
}

/// Computes a verdict for each of the first \p Count experiments.
void Campaign::runExperiments(size_t Count) {
  std::vector<ExperimentTask> SwitchTasks, VariantTasks, ProfileTasks;
  size_t ReusedCount = 0;
  ResultStore.runTransaction([&] {
    for (size_t I = 0; I < Count; ++I) {
      const Fault &TargetFault = *Experiments[I].TargetFault;
      size_t SuiteIndex = Experiments[I].SuiteIndex;
      if (Outcomes[I]) {
        ++ReusedCount;
      } else if (auto Prediction =
                     Runners[SuiteIndex].predictResult(TargetFault)) {
        recordResult(I, *Prediction);
      } else {
        auto Hint = TestHints.find(I);
        (TargetFault.isSwitched()                         ? SwitchTasks
         : shouldProfile(TargetFault, Suites[SuiteIndex]) ? ProfileTasks
                                                          : VariantTasks)
            .push_back({I, &TargetFault, SuiteIndex,
                        Hint == TestHints.end() ? "" : Hint->second});
      }
    }
  });
  size_t UnprofiledCount = SwitchTasks.size() + VariantTasks.size(),
         PendingCount = UnprofiledCount + ProfileTasks.size();
  logInfo(
      "{} experiments: {} reused, {} classified by the golden run, {} to run",
      Count, ReusedCount, Count - ReusedCount - PendingCount, PendingCount);
  // Adjacent sites share test prioritization statistics, and transient faults
  // sorted by hit share the execution prefix up to that hit.
  for (std::vector<ExperimentTask> *Tasks : {&SwitchTasks, &VariantTasks})
    std::ranges::sort(*Tasks, {}, [](const ExperimentTask &Task) {
      const FaultPart &Part = Task.TargetFault->Parts[0];
      return std::tuple(Part.FaultSite, Task.SuiteIndex,
                        std::string_view(Part.RuntimeFault.Model),
                        Part.RuntimeFault.Trigger.FirstHit, Task.Index);
    });

  std::optional<ProgressBar> Indicator(UnprofiledCount);
  auto HandleResult = [&](const ExperimentTask &Task,
                          const ExperimentResult &Result) {
    if (shouldProfile(*Task.TargetFault, Suites[Task.SuiteIndex],
                      Result.FinalVerdict))
      ProfileTasks.emplace_back(Task).InitialVerdict =
          std::make_shared<const Verdict>(Result.FinalVerdict);
    else
      recordResult(Task.Index, Result);
    Indicator->recordCompletion(isCaught(Result.FinalVerdict.Result));
  };
  SwitchStrategy->runBatch(SwitchTasks, HandleResult);
  VariantStrategy->runBatch(VariantTasks, HandleResult);
  Indicator.reset();
  runProfiles(std::move(ProfileTasks));
}

/// Runs experiments in rounds until the score is within the margin. Round sizes
/// depend only on the verdicts, so the sample is the same for any job count.
void Campaign::runUntilMargin() {
  constexpr size_t FirstRoundSize = 30;
  double Margin = 100 * parsePercent(Request.Filter.MarginText);
  for (size_t Count = std::min(FirstRoundSize, PopulationSize);;) {
    ResultStore.runTransaction([&] { savePlan(Count); });
    runExperiments(Count);
    std::optional<Rate> Score =
        summarizeResults(ResultStore.loadResults(false)).Score;
    double MarginRatio = Score ? (Score->High - Score->Low) / 2 / Margin : 0;
    if (MarginRatio <= 1 || Count == PopulationSize)
      return;
    double RequiredCount = double(Count) * MarginRatio * MarginRatio;
    RequiredCount /=
        1 + (RequiredCount - double(Count)) / double(PopulationSize);
    Count = std::min(PopulationSize, std::clamp(size_t(RequiredCount) + 1,
                                                Count + 10, Count * 3));
  }
}

void Campaign::run() {
  CampaignId = computeCampaignId();
  std::string RequestId = makeId(CampaignId + Request.Filter.ShardText +
                                 Config.Options.serializeOptions());
  if (!IsFresh && ResultStore.getMetadata("request") == RequestId &&
      !ResultStore.countPendingExperiments() && Cache.isUpToDate()) {
    ResultStore.runTransaction([&] {
      saveOmissions();
      ResultStore.setMetadata("reused", ResultStore.getMetadata("planned"));
    });
    logInfo("nothing has changed; all results are reused");
    return;
  }
  if (Faults.empty()) {
    ResultStore.runTransaction([&] {
      saveMetadata();
      loadCachedResults();
      savePlan(0);
      ResultStore.setMetadata("request", RequestId);
    });
    return;
  }
  logInfo("golden run");
  Pool.emplace(Config, ProjectBuild.Layout.WorkspaceDirectory, Suites);
  if (!Pool->getIsolationWarning().empty())
    logInfo("warning: {}", Pool->getIsolationWarning());
  createStrategies();
  for (;;) {
    try {
      performGoldenRuns();
      Cache.recordTests(*Pool, Suites);
      expandSweeps();
      Experiments = planExperiments(Faults, getSuiteNames(Config));
      PopulationSize = Experiments.size();
      applySelection(Experiments, Request.Filter, Config.Options.Seed);
      bool IsAdaptive = !Request.Filter.MarginText.empty();
      ResultStore.runTransaction([&] {
        saveMetadata();
        InputsId = Cache.saveInputs();
        loadCachedResults();
        savePlan(IsAdaptive ? 0 : Experiments.size());
      });
      IsFresh = false;
      IsAdaptive ? runUntilMargin() : runExperiments(Experiments.size());
      break;
    } catch (const FlakyTest &Flaky) {
      FlakyTests.push_back(Flaky);
    }
  }
  ResultStore.setMetadata("request", RequestId);
}

} // namespace

std::vector<Fault> selectFaults(const Settings &Config, const SiteList &Sites,
                                const Selection &Filter) {
  std::vector<Fault> Faults = planFaults(Config.Build.Faults, Sites);
  if (Faults.empty())
    throwError("the campaign has no faults; see `fire list --skipped`");
  if (!Filter.SinceReference.empty())
    filterChangedFaults(Faults, Filter);
  return Faults;
}

Store beginRun(const Settings &Config) {
  Store ResultStore = Store::openForWriting(Config.Build.ResultsDirectory);
  ResultStore.setMetadata(
      "failure",
      "it was interrupted before its first experiment, or is still building");
  recoverSandboxes(Config.Build.ResultsDirectory);
  return ResultStore;
}

void recordFailure(const fs::path &ResultsDirectory,
                   std::string_view Message) try {
  if (fs::exists(ResultsDirectory / "results.db"))
    Store::openForWriting(ResultsDirectory)
        .setMetadata("failure",
                     redactSecrets(Message.substr(0, Message.find('\n'))));
} catch (const Error &) {
  // The store is corrupt, full or in use, which Message usually says.
  return;
}

Results runCampaign(const Settings &Config, const RunRequest &Request,
                    std::optional<BuildResult> SharedBuild) {
  Store ResultStore = beginRun(Config);
  if (!SharedBuild)
    updateSnapshot(Config.Build);
  if (!SharedBuild ||
      !usesNamespaces(Config, SharedBuild->Layout.WorkspaceDirectory))
    SharedBuild = buildInstrumented(Config.Build);
  Campaign(Config, Request, ResultStore, std::move(*SharedBuild)).run();
  return ResultStore.loadResults(false);
}

} // namespace fire
