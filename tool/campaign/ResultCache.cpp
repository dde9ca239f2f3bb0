#include "campaign/ResultCache.h"

#include "build/IncludeGraph.h"
#include "golden/InputTracing.h"
#include "inputs/Variables.h"
#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"
#include "support/Hash.h"
#include "support/Log.h"
#include "support/MappedFile.h"
#include "support/Serialization.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>
#include <ranges>

namespace fire {

uint64_t computeFaultHash(const Fault &TargetFault) {
  std::string Bytes =
      TargetFault.getSite().Patch + (TargetFault.IsProfiled ? '+' : '-');
  for (const FaultPart &Part : TargetFault.Parts)
    serializeInto(Bytes, Part.RuntimeFault);
  return computeStableHash(Bytes);
}

CampaignInputs loadCampaignInputs(const Store &ResultStore, int64_t Id) {
  return deserializeWithChecksum<CampaignInputs>(ResultStore.loadInputs(Id),
                                                 getProgramVersion());
}

ResultCache::ResultCache(const Settings &Config,
                         const BuildResult &ProjectBuild,
                         const std::vector<TestSuite> &ListedSuites,
                         bool UseShortcuts, Store &ResultStore)
    : ProjectBuild(ProjectBuild), ListedSuites(ListedSuites),
      ResultStore(ResultStore),
      HasUnobservedInputs(Config.AllowsNetwork || !Config.Services.empty()),
      LatestId(strtoll(ResultStore.getMetadata("inputs").c_str(), nullptr, 10)),
      IsResuming(ResultStore.getMetadata("request").empty()),
      Current{fmt::format("{} {} {} {}", UseShortcuts, Config.Options.Sandbox,
                          Config.Signature,
                          ProjectBuild.Layout.MirrorDirectory.native()),
              ProjectBuild.Settings, ProjectBuild.Inputs, hashVariables(),
              getOriginalHashes(ProjectBuild.Layout.SnapshotDirectory)} {
  Current.ProjectFiles.erase(
      Config.Build.Faults.File.lexically_relative(Config.Build.Root));
}

const InputComparison &ResultCache::getComparison(int64_t Id) {
  auto [It, IsNew] = InputsById.try_emplace(Id);
  // A service is assumed not to change during one campaign.
  if (IsNew && (!HasUnobservedInputs || (IsResuming && Id == LatestId))) {
    It->second.Inputs = loadCampaignInputs(ResultStore, Id);
    It->second.Comparison = compareInputs(
        It->second.Inputs, Current, ListedSuites, ProjectBuild.Layout, States);
  }
  return It->second.Comparison;
}

bool ResultCache::isUpToDate() {
  const InputComparison &Comparison = getComparison(LatestId);
  return Comparison.IsBuildUnchanged &&
         Comparison.UnchangedSuites.size() == ListedSuites.size();
}

/// Returns the arguments in which a shell may expand a variable.
static std::string getShellText(const TestSpec &Test) {
  std::string Text = Test.WorkloadSpec ? Test.WorkloadSpec->CheckCommand : "";
  for (const std::string &Argument : Test.Arguments)
    if (Argument.contains('$') || Argument.contains("env"))
      Text += '\n' + Argument;
  return Text;
}

/// Throws if the test \p Name loaded a binary from the user's tree in place of
/// the one that FIRE built. No fault would be active in it.
static void rejectOriginalBinaries(const AccessTrace &Trace,
                                   const std::string &Name,
                                   const WorkspaceLayout &Layout) {
  fs::path Root = getOriginDirectory(Layout.SnapshotDirectory);
  for (const TracedFile &File : Trace.Files) {
    if (!File.hasAnyFlag(WasRead) || !isWithinDirectory(File.Path, Root) ||
        isWithinDirectory(File.Path, Layout.ResultsDirectory) ||
        isWithinDirectory(File.Path, getInstallPrefix()) ||
        !isBuildArtifact(File.Path))
      continue;
    for (const fs::path &Product :
         listFilesRecursively(Layout.WorkspaceDirectory))
      if (Product.filename() == fs::path(File.Path).filename() &&
          MappedFile(Product).getBytes() != MappedFile(File.Path).getBytes())
        throw Error(
            fmt::format(
                "{} uses {} and not FIRE's build of it; make its path relative",
                Name, File.Path),
            ExitCode::BadTarget);
  }
}

void ResultCache::recordTests(ExecutorPool &Pool,
                              const std::vector<TestSuite> &Suites) {
  struct TraceJob {
    const TestSuite *Suite;
    size_t TestIndex;
    bool IsExcluded;
  };
  std::vector<TraceJob> Jobs;
  Current.Tests.clear();
  Current.Records.clear();
  for (const auto &[Listed, Golden] : std::views::zip(ListedSuites, Suites)) {
    std::string Predecessors;
    for (size_t Index = 0, GoldenIndex = 0; Index < Listed.Tests.size();
         ++Index) {
      const TestSpec &Spec = *Listed.Tests[Index].Spec;
      TestInputs &Test = Current.Tests.emplace_back(
          Listed.WorkloadName, Spec.Name, Spec.Fingerprint, "flaky");
      if (GoldenIndex == Golden.Tests.size() ||
          Golden.Tests[GoldenIndex].getName() != Spec.Name) {
        Jobs.push_back({&Listed, Index, true});
        continue;
      }
      const TestBaseline &Baseline = Golden.Tests[GoldenIndex].Baseline;
      Test.Context = fmt::format("{} {}", Baseline.FlakyCases, Predecessors);
      Test.LeavesFiles = Baseline.LeavesFiles;
      if (Test.LeavesFiles)
        Predecessors = makeId(Predecessors + Spec.Name);
      Contexts[{Test.Workload, Test.Name}] = Test.Context;
      Jobs.push_back({&Golden, GoldenIndex++, false});
    }
  }

  // The cases that CTest runs from one program usually have equal traces.
  const InputComparison &Latest = getComparison(LatestId);
  std::map<const InputRecord *, size_t> IndexByRecord;
  std::map<std::string, std::vector<size_t>> TestsByTrace;
  std::mutex Mutex;
  Pool.runParallel(Jobs.size(), [&](Executor &TestExecutor, size_t Index) {
    TestInputs &Test = Current.Tests[Index];
    TestKey Key{Test.Workload, Test.Name};
    if (auto It = Latest.CurrentRecords.find(Key);
        It != Latest.CurrentRecords.end() &&
        Latest.UnchangedTests.at(Key) == Test.Context) {
      std::scoped_lock Lock(Mutex);
      auto [Entry, IsNew] =
          IndexByRecord.emplace(It->second, Current.Records.size());
      if (IsNew)
        Current.Records.push_back(*It->second);
      Test.RecordIndex = Entry->second;
      return;
    }
    const auto &[Suite, TestIndex, IsExcluded] = Jobs[Index];
    std::string Bytes = serializeValue(
        std::pair(traceTest(TestExecutor, *Suite, TestIndex, !IsExcluded),
                  getShellText(*Suite->Tests[TestIndex].Spec)));
    std::scoped_lock Lock(Mutex);
    TestsByTrace[std::move(Bytes)].push_back(Index);
  });
  Pool.restoreFiles();
  bool HasWarned = false;
  for (const auto &[Bytes, Indices] : TestsByTrace) {
    auto [Trace, Command] =
        deserializeValue<std::pair<AccessTrace, std::string>>(Bytes);
    rejectOriginalBinaries(Trace, Current.Tests[Indices.front()].Name,
                           ProjectBuild.Layout);
    for (size_t Index : Indices)
      Current.Tests[Index].RecordIndex = Current.Records.size();
    const InputRecord &Record = Current.Records.emplace_back(recordInputs(
        Trace, {ProjectBuild.Layout, true, Command, StartTime}, States));
    if (!Record.IncompleteReason.empty() && !std::exchange(HasWarned, true))
      logInfo("warning: a later run cannot reuse the results of {}: {}",
              Current.Tests[Indices.front()].Name, Record.IncompleteReason);
  }
}

int64_t ResultCache::saveInputs() {
  int64_t Id = ResultStore.saveInputs(
      serializeWithChecksum(Current, getProgramVersion()));
  ResultStore.setMetadata("inputs", std::to_string(Id));
  // The results of this process are valid in it, whatever it could observe.
  InputComparison &Comparison = InputsById[Id].Comparison = {true, Contexts};
  for (const TestSuite &Suite : ListedSuites)
    Comparison.UnchangedSuites.insert(Suite.WorkloadName);
  return Id;
}

bool ResultCache::isResultValid(
    const CachedResult &Cached, const TestSuite &Suite, bool IsSwitchable,
    const std::vector<SiteCoverage> &CoverageByTest) {
  const InputComparison &Comparison = getComparison(Cached.InputsId);
  auto IsUnchanged = [&](const std::string &Name) {
    auto Recorded = Comparison.UnchangedTests.find({Suite.WorkloadName, Name});
    auto Present = Contexts.find({Suite.WorkloadName, Name});
    return Recorded != Comparison.UnchangedTests.end() &&
           Present != Contexts.end() && Recorded->second == Present->second;
  };
  if (Cached.Result == Outcome::Error)
    return false;
  // A variant is a separate build, which the golden run does not describe.
  bool NeedsSameBuild = !IsSwitchable || Cached.Result == Outcome::NotReached ||
                        Cached.Result == Outcome::Anomaly;
  if ((NeedsSameBuild && !Comparison.IsBuildUnchanged) ||
      ((NeedsSameBuild || Cached.RanAllTests) &&
       !Comparison.UnchangedSuites.contains(Suite.WorkloadName)))
    return false;
  if (isCaught(Cached.Result) && !Cached.CatchingTest.empty())
    return IsUnchanged(Cached.CatchingTest);
  if (NeedsSameBuild)
    return std::ranges::all_of(Suite.Tests, IsUnchanged, &SuiteTest::getName);
  return !CoverageByTest.empty() &&
         std::ranges::all_of(CoverageByTest, [&](const SiteCoverage &Entry) {
           return IsUnchanged(Suite.Tests[Entry.TestIndex].getName());
         });
}

bool ResultCache::isUnplannedResultValid(const CachedResult &Cached,
                                         const std::string &Workload) {
  const InputComparison &Comparison = getComparison(Cached.InputsId);
  return Comparison.IsBuildUnchanged &&
         (Comparison.UnchangedSuites.contains(Workload) ||
          (!Cached.RanAllTests && Comparison.UnchangedTests.contains(
                                      {Workload, Cached.CatchingTest})));
}

void ResultCache::deleteOutdatedInputs() {
  constexpr size_t MaxOutdatedCount = 4;
  size_t OutdatedCount = 0;
  for (int64_t Id : ResultStore.listInputsWithVerdicts())
    if (!getComparison(Id).IsBuildUnchanged &&
        ++OutdatedCount > MaxOutdatedCount)
      ResultStore.deleteVerdictsOfInputs(Id);
  ResultStore.deleteUnreferencedRows();
}

} // namespace fire
