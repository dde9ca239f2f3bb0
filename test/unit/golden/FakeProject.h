// A simulated project, whose tests run on an Executor that starts no process.
#pragma once

#include "golden/Golden.h"

#include <set>

namespace fire {

struct FakeTest {
  std::set<uint64_t> CoveredSites;
  std::set<uint64_t> CaughtSites; ///< The test fails if their fault is enabled.
  Nanoseconds Cost = std::chrono::milliseconds(1);
  unsigned FailurePeriod =
      0; ///< If nonzero, each such run fails with no fault.
  bool WritesFile = false, NeedsFile = false;
  unsigned RunCount = 0;
  AccessTrace Trace;
};

/// Test I is named "I". The pool has one executor, so runs are deterministic.
class FakeProject : public ExecutorPool {
public:
  static constexpr uint64_t SiteCount = 8;

  explicit FakeProject(std::vector<FakeTest> Tests)
      : ExecutorPool(1), Tests(std::move(Tests)) {}
  using ExecutorPool::getExecutor;

  TestSuite runGolden() {
    TestSuite Listed;
    for (size_t Index = 0; Index < Tests.size(); ++Index)
      Listed.Tests.emplace_back(TestSpec{.Name = std::to_string(Index),
                                         .Arguments = {std::to_string(Index)}});
    return runGoldenPhase({Config, SiteCount}, *this, Listed, FlakyTests);
  }

  Settings Config;
  std::vector<FakeTest> Tests;
  std::vector<FlakyTest> FlakyTests;
  std::vector<size_t> FaultyRuns; ///< The test index of each run with a fault.

private:
  struct FakeExecutor : Executor {
    explicit FakeExecutor(FakeProject &Project) : Project(Project) {}
    void endExperiment() override {}

    RunResult runWithChannel(RunSpec Spec, FileDescriptor) override {
      if (Spec.Arguments.empty())
        return {};
      size_t Index = std::stoul(Spec.Arguments[0]);
      FakeTest &Test = Project.Tests[Index];
      HasFile = (HasFile && Spec.IsContinuation) || Test.WritesFile;
      ++Test.RunCount;
      bool HasFailed =
          (Test.NeedsFile && !HasFile) ||
          (Test.FailurePeriod && Test.RunCount % Test.FailurePeriod == 0);
      RunResult Result{.Termination = TerminationKind::Exited,
                       .Usage = {Test.Cost, Test.Cost},
                       .IsRuntimeAttached = true,
                       .HasLeftoverFiles = Test.WritesFile};
      for (const FireFault &Fault : Spec.Faults) {
        uint64_t HitCount = Test.CoveredSites.count(Fault.SiteId);
        Result.Sensors.push_back({HitCount, HitCount});
        HasFailed |= Test.CaughtSites.contains(Fault.SiteId);
        Project.FaultyRuns.push_back(Index);
      }
      if (Spec.CoverageTableSize) {
        EventLogRecord &Record = Result.EventLog.emplace_back();
        for (uint64_t SiteId : Test.CoveredSites)
          Record.Entries.push_back(SiteId << FireCoverageFlagBits |
                                   FireReached | FireWouldDiffer);
      }
      if (Spec.TracesInputs)
        Result.Trace = Test.Trace;
      Result.StatusOrSignal = HasFailed;
      return Result;
    }

    FakeProject &Project;
    bool HasFile = false;
  };

  std::unique_ptr<Executor> createExecutor(size_t) override {
    return std::make_unique<FakeExecutor>(*this);
  }
};

} // namespace fire
