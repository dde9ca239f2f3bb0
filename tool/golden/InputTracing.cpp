#include "golden/InputTracing.h"

#include "golden/Budget.h"
#include "oracle/ExitOracle.h"
#include "oracle/Oracle.h"

#include <algorithm>

namespace fire {
namespace {

/// Traces each command, including those that an oracle runs.
class TracingExecutor final : public Executor {
public:
  explicit TracingExecutor(Executor &Delegate) : Delegate(Delegate) {}

  RunResult runWithChannel(RunSpec Spec, FileDescriptor Channel) override {
    Spec.TracesInputs = true;
    RunResult Result =
        Delegate.runWithChannel(std::move(Spec), std::move(Channel));
    Trace = Result.Trace.value_or(AccessTrace{
        .IncompleteReason = "its sandbox failed: " + Result.Reason});
    return Result;
  }
  void endExperiment() override { Delegate.endExperiment(); }

  AccessTrace Trace; ///< Of the last run and those that it continues.

private:
  Executor &Delegate;
};

} // namespace

AccessTrace traceTest(Executor &TestExecutor, const TestSuite &Suite,
                      size_t Index, bool MustPass) {
  TracingExecutor Tracer(TestExecutor);
  bool IsContinuation = false, HasPassed = true;
  for (size_t StepIndex : Suite.getRunSequence(Index)) {
    const SuiteTest &Test = Suite.Tests[StepIndex];
    RunSpec Spec = Suite.makeRunSpec(StepIndex);
    Spec.IsContinuation = std::exchange(IsContinuation, true);
    Spec.Limits = getGoldenLimits(Test);
    RunResult Result = Tracer.runCommand(Spec);
    bool HasCheck = Test.Spec->WorkloadSpec &&
                    !Test.Spec->WorkloadSpec->CheckCommand.empty();
    HasPassed &= (HasCheck ? classifyRun(Tracer, Test, Result)
                           : classifyTermination(Test, Result))
                     .Result == Outcome::Masked;
  }
  if (MustPass && !HasPassed && Tracer.Trace.IncompleteReason.empty())
    Tracer.Trace.IncompleteReason = "it fails when it is traced";
  Tracer.Trace.Jobs.clear();
  return std::move(Tracer.Trace);
}

std::vector<std::string> findLeftoverOutputs(Executor &TestExecutor,
                                             const TestSuite &Suite,
                                             size_t Index) {
  std::vector<std::string> Outputs = Suite.makeRunSpec(Index).FilesToCollect;
  std::error_code IgnoredError;
  std::erase_if(Outputs, [&](const std::string &Path) {
    return !fs::is_regular_file(Path, IgnoredError);
  });
  if (Outputs.empty())
    return {};
  AccessTrace Trace = traceTest(TestExecutor, Suite, Index, false);
  std::erase_if(Outputs, [&](const std::string &Path) {
    auto It = std::ranges::find(Trace.Files,
                                fs::canonical(Path, IgnoredError).native(),
                                &TracedFile::Path);
    return !Trace.IncompleteReason.empty() ||
           (It != Trace.Files.end() && It->hasAnyFlag(WasRead));
  });
  return Outputs;
}

} // namespace fire
