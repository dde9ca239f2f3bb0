#include "suite/TestSuite.h"

#include "suite/GoogleTest.h"

#include <algorithm>

namespace fire {

RunSpec TestSuite::makeRunSpec(size_t TestIndex,
                               const std::vector<uint32_t> &CaseIndices) const {
  const SuiteTest &Test = Tests[TestIndex];
  RunSpec Spec{.Arguments = Test.Spec->Arguments,
               .Directory = Test.Spec->Directory,
               .Environment = Test.Spec->Environment,
               .Limits = Test.Baseline.Limits,
               .MergesOutput = !Test.Spec->SplitsStreams,
               .RequiredFiles = Test.Spec->RequiredFiles,
               .FilesToRemove = Test.Baseline.LeftoverOutputs};
  if (!CaseIndices.empty()) {
    std::vector<std::string> Names;
    Names.reserve(CaseIndices.size());
    Nanoseconds ExpectedTime = std::chrono::milliseconds(40);
    for (uint32_t CaseIndex : CaseIndices) {
      Names.push_back(Test.Baseline.Cases[CaseIndex].Name);
      ExpectedTime += Test.Baseline.Cases[CaseIndex].Cost;
    }
    Spec.Limits.ExpectedCpuTime =
        std::min(Spec.Limits.ExpectedCpuTime, ExpectedTime);
    Spec.Arguments.push_back(Test.Baseline.Framework->makeFilter(Names));
  } else if (!Test.Baseline.FlakyCases.empty()) {
    Spec.Arguments.push_back(
        makeGoogleTestExclusion(*Test.Spec, Test.Baseline.FlakyCases));
  }
  // The limits apply from the end of the golden run on.
  if (Spec.Limits.CpuTime.count()) {
    Spec.TimeoutPatterns = Test.Spec->TimeoutPatterns;
    Spec.MatchTimeout = Test.Spec->MatchTimeout;
  }
  // A fixture may be a server that later tests connect to.
  Spec.KeepsProcesses = std::any_of(
      Tests.begin(), Tests.begin() + TestIndex + 1,
      [](const SuiteTest &Earlier) { return Earlier.Spec->SetsUpFixture; });
  if (Test.Spec->WorkloadSpec)
    for (const std::string &File : Test.Spec->WorkloadSpec->Outputs)
      Spec.FilesToCollect.push_back(fs::path(Test.Spec->Directory) / File);
  return Spec;
}

void TestSuite::enableForkServer(
    size_t TestIndex, RunSpec &Spec,
    const std::vector<uint32_t> &CaseIndices) const {
  const SuiteTest &Test = Tests[TestIndex];
  if (!Test.Baseline.SupportsForkServer)
    return;
  Spec.ServerFlags = FireServeBeforeMain;
  if (Test.Baseline.Framework)
    Spec.ServerFlags |= FireTrackGlobals;
  if (CaseIndices.empty() || Test.Baseline.Cases[0].GlobalWrites.empty())
    return;
  Spec.ServerFlags |= FireReplayGlobals;
  Spec.ReplayTable = {Test.Baseline.Cases[0].GlobalWrites.size()};
  for (uint32_t CaseIndex : CaseIndices)
    for (const FireGlobalWrite &Write :
         Test.Baseline.Cases[CaseIndex].GlobalWrites)
      Spec.ReplayTable.insert(Spec.ReplayTable.end(),
                              {Write.Location, Write.OldValue, Write.NewValue});
}

std::vector<size_t> TestSuite::getRunSequence(size_t TestIndex) const {
  std::vector<size_t> TestIndices;
  for (size_t I = 0;
       Tests[TestIndex].Baseline.NeedsPredecessors && I < TestIndex; ++I)
    if (Tests[I].Baseline.LeavesFiles)
      TestIndices.push_back(I);
  TestIndices.push_back(TestIndex);
  return TestIndices;
}

} // namespace fire
