#include "golden/Coverage.h"

#include "suite/GoogleTest.h"

#include <bit>
#include <map>
#include <set>

namespace fire {

void enableCoverage(RunSpec &Spec, size_t SiteCount) {
  Spec.CoverageTableSize = std::bit_ceil(SiteCount + SiteCount / 4 + 2);
}

static SiteCoverage &getOrAddSiteCoverage(TestSuite &Suite, uint32_t TestIndex,
                                          uint64_t Entry) {
  std::vector<SiteCoverage> &SiteEntries =
      Suite.CoverageBySite[Entry >> FireCoverageFlagBits];
  if (SiteEntries.empty() || SiteEntries.back().TestIndex != TestIndex)
    SiteEntries.push_back({TestIndex});
  return SiteEntries.back();
}

static void addCase(SiteCoverage &Site, uint32_t CaseIndex) {
  if (Site.CaseIndices.empty() || Site.CaseIndices.back() != CaseIndex)
    Site.CaseIndices.push_back(CaseIndex);
}

/// Returns whether each case ran once and has a record in the event log.
static bool hasCompleteCaseRecords(const RunResult &Result) {
  std::set<std::string_view> Names;
  for (const EventLogRecord &Record : Result.EventLog)
    if (Record.Kind == FireInsideCase)
      Names.insert(Record.CaseName);
  return Names.size() > 1 && Names.size() == countCases(Result.Output);
}

/// Stores in each case the values of the written statics before and after it.
static void computeCaseGlobalWrites(SuiteTest &Test, const RunResult &Result) {
  std::map<uint64_t, uint64_t> Values;
  std::map<std::string_view, std::map<uint64_t, uint64_t>> WritesByCase;
  for (const EventLogRecord &Record : Result.EventLog) {
    for (size_t I = 0;
         Record.Kind == FireCaseWrites && I + 2 < Record.Entries.size();
         I += 3) {
      Values.emplace(Record.Entries[I], Record.Entries[I + 1]);
      WritesByCase[Record.CaseName][Record.Entries[I]] = Record.Entries[I + 2];
    }
  }
  Test.Baseline.IsStateless = Result.GlobalsUnchanged &&
                              !Result.HasLeftoverFiles &&
                              Values.size() <= FireMaxReplayedWrites;
  if (!Test.Baseline.IsStateless)
    return;
  for (TestCase &Case : Test.Baseline.Cases) {
    for (auto &[Location, Value] : Values) {
      uint64_t NewValue =
          WritesByCase[Case.Name].emplace(Location, Value).first->second;
      Case.GlobalWrites.push_back(
          {Location, std::exchange(Value, NewValue), NewValue});
    }
  }
}

void addTestCoverage(TestSuite &Suite, uint32_t TestIndex,
                     const RunResult &Result) {
  SuiteTest &Test = Suite.Tests[TestIndex];
  if (Test.Baseline.IsGoogleTest && Test.Spec->usesExitStatusOnly() &&
      !isGoogleTestShuffled(Result.Output) && hasCompleteCaseRecords(Result))
    Test.Baseline.Framework = &getGoogleTest();
  bool IsGoogleTest = Test.Baseline.Framework == &getGoogleTest();
  for (const EventLogRecord &Record : Result.EventLog) {
    if (Record.Kind == FireCaseWrites)
      continue;
    if (IsGoogleTest && !Record.CaseName.empty() &&
        (Test.Baseline.Cases.empty() ||
         Test.Baseline.Cases.back().Name != Record.CaseName))
      Test.Baseline.Cases.push_back({Record.CaseName});
    bool IsInsideCase = IsGoogleTest && Record.Kind == FireInsideCase;
    if (IsInsideCase)
      Test.Baseline.Cases.back().Cost += Record.WallTime;
    for (uint64_t Entry : Record.Entries) {
      SiteCoverage &Site = getOrAddSiteCoverage(Suite, TestIndex, Entry);
      Site.IsBeforeMain |= Record.Kind == FireBeforeMain;
      if (!(Entry & FireWouldDiffer))
        continue;
      Site.ValueDiffers = true;
      if (IsInsideCase)
        addCase(Site, Test.Baseline.Cases.size() - 1);
      else
        Site.DiffersOutsideCases |= IsGoogleTest;
    }
  }
  if (IsGoogleTest)
    computeCaseGlobalWrites(Test, Result);
}

void addCaseCoverage(TestSuite &Suite, uint32_t TestIndex,
                     const std::vector<RunResult> &CaseResults) {
  SuiteTest &Test = Suite.Tests[TestIndex];
  Test.Baseline.IsStateless = true;
  for (uint32_t I = 0; I < CaseResults.size(); ++I) {
    Test.Baseline.IsStateless &=
        CaseResults[I].GlobalsUnchanged && !CaseResults[I].HasLeftoverFiles;
    Test.Baseline.Cases[I].Cost = CaseResults[I].Usage.WallTime;
    for (const EventLogRecord &Record : CaseResults[I].EventLog) {
      for (uint64_t Entry : Record.Entries) {
        // Ignore sites that a case covers only when it runs in isolation.
        auto It = Suite.CoverageBySite.find(Entry >> FireCoverageFlagBits);
        if ((Entry & FireWouldDiffer) && It != Suite.CoverageBySite.end() &&
            It->second.back().TestIndex == TestIndex)
          addCase(It->second.back(), I);
      }
    }
  }
}

} // namespace fire
