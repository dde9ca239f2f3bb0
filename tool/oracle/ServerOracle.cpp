#include "oracle/ServerOracle.h"

#include "oracle/ExitOracle.h"
#include "oracle/SessionComparison.h"
#include "support/Process.h"
#include "support/Serialization.h"

#include <algorithm>
#include <cmath>

namespace fire {

/// In SuiteTest::ExpectedOutputs, the sessions follow stdout and stderr.
static constexpr size_t FirstSessionIndex = 2;

static bool hasSession(const RunResult &Run) {
  return Run.Termination == TerminationKind::Exited &&
         !Run.CollectedFiles.empty() && Run.CollectedFiles[0];
}

void recordGoldenSession(SuiteTest &ServerTest, const RunResult &Run) {
  if (hasSession(Run))
    ServerTest.Baseline.ExpectedOutputs.push_back(Run.CollectedFiles[0]);
}

/// Classifies by the server's termination status and any sanitizer report.
static Verdict classifyServerExit(const SuiteTest &ServerTest,
                                  const RunResult &Run,
                                  const Session &Observed) {
  RunResult ServerRun{.Termination = TerminationKind::Exited,
                      .ErrorOutput = Run.ErrorOutput};
  if (Observed.State == Session::EndState::NeverReady) {
    ServerRun.Termination = TerminationKind::Stalled;
    ServerRun.Reason = Observed.FailureReason;
  } else if (Observed.State != Session::EndState::Served) {
    ServerRun.setStatus(WaitStatus(Observed.Status));
    // A server that exits has failed, even with exit status 0.
    ServerRun.StatusOrSignal = std::max(ServerRun.StatusOrSignal, 1);
  }
  Verdict RunVerdict = classifyTermination(ServerTest, ServerRun);
  if (RunVerdict.Result == Outcome::Detected)
    RunVerdict.Reason = Observed.FailureReason;
  return RunVerdict;
}

static monitor::Profile getProfile(const Session &Observed) {
  monitor::Profile Result;
  std::ranges::copy(Observed.Columns, Result.Values.begin());
  return Result;
}

static std::vector<Timeline::Bucket> getLoadSlices(const Session &Observed) {
  std::vector<Timeline::Bucket> Slices;
  Slices.reserve(Observed.Timeline.size());
  for (const auto &[SuccessCount, FailureCount, Latency] : Observed.Timeline)
    Slices.push_back({(double(Slices.size()) + 0.5) * Observed.SliceDuration,
                      double(SuccessCount) / Observed.SliceDuration,
                      double(FailureCount) / Observed.SliceDuration,
                      Latency * 1e3});
  return Slices;
}

static Timeline buildTimeline(const Session &Observed,
                              const Session &GoldenSession) {
  Timeline Result{.GoldenLoad = getLoadSlices(GoldenSession),
                  .FaultyLoad = getLoadSlices(Observed),
                  .WindowStart = Observed.WindowStart,
                  .WindowEnd = Observed.WindowEnd};
  Result.storeRuns(std::array{getProfile(GoldenSession)},
                   std::array{getProfile(Observed)});
  return Result;
}

static Verdict classifyServerRun(const SuiteTest &ServerTest,
                                 const RunResult &Run) {
  if (!hasSession(Run)) {
    Verdict RunVerdict = classifyTermination(ServerTest, Run);
    if (RunVerdict.Result == Outcome::Masked ||
        RunVerdict.Result == Outcome::Detected) {
      RunVerdict.Result = Outcome::Error;
      RunVerdict.Reason = "the load generator recorded no session";
    }
    return RunVerdict;
  }
  auto Observed = deserializeValue<Session>(*Run.CollectedFiles[0]);
  Verdict RunVerdict = classifyServerExit(ServerTest, Run, Observed);
  if (Observed.State == Session::EndState::EndedUnderLoad)
    RunVerdict.RecoverySeconds = INFINITY;
  std::vector<Session> GoldenSessions;
  for (size_t I = FirstSessionIndex;
       I < ServerTest.Baseline.ExpectedOutputs.size(); ++I)
    if (ServerTest.Baseline.ExpectedOutputs[I])
      GoldenSessions.push_back(
          deserializeValue<Session>(*ServerTest.Baseline.ExpectedOutputs[I]));
  if (GoldenSessions.empty())
    GoldenSessions.push_back(Observed);
  if (RunVerdict.Result == Outcome::Masked) {
    RunVerdict = classifySession(Observed, GoldenSessions,
                                 ServerTest.Spec->IgnorePatterns);
    if (RunVerdict.Result != Outcome::Masked)
      RunVerdict.Output =
          std::string(getLastLines(Run.ErrorOutput, 20)) + Run.Output;
  }
  RunVerdict.TimeSeries = buildTimeline(Observed, GoldenSessions[0]);
  return RunVerdict;
}

monitor::Profile getServerProfile(const RunResult &Run) {
  return getProfile(deserializeValue<Session>(*Run.CollectedFiles[0]));
}

namespace {

class ServerOracle final : public Oracle {
  Verdict classify(Executor &, const SuiteTest &Test,
                   const RunResult &Result) const override {
    return classifyServerRun(Test, Result);
  }
};

} // namespace

const Oracle &getServerOracle() {
  static const ServerOracle Instance;
  return Instance;
}

} // namespace fire
