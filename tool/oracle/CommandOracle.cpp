#include "oracle/ExitOracle.h"
#include "support/Process.h"

namespace fire {

static Verdict runCheck(Executor &TestExecutor, const SuiteTest &Test,
                        const RunResult &Result) {
  using namespace std::chrono_literals;
  RunResult CheckResult = TestExecutor.runCommand(
      {.Arguments = makeShellArgs(Test.Spec->WorkloadSpec->CheckCommand),
       .Directory = Test.Spec->Directory,
       .Environment = Test.Spec->Environment,
       .Limits = {.WallTime = 10min, .OutputBytes = 64 << 20},
       .IsContinuation = true,
       .MergesOutput = true,
       .Attachment = Result.Output});
  bool HasStarted =
      CheckResult.StatusOrSignal != 126 && CheckResult.StatusOrSignal != 127;
  if (!CheckResult.Reason.empty() || !HasStarted)
    return {.Reason = "the workload's 'check' command did not complete: " +
                      CheckResult.Reason,
            .Output = truncateToTail(CheckResult.Output)};
  if (CheckResult.Termination == TerminationKind::Exited &&
      CheckResult.StatusOrSignal == 0)
    return {Outcome::Masked};
  return {.Result = Outcome::WrongOutput,
          .Reason = "the workload's 'check' command failed",
          .Output = truncateToTail(CheckResult.Output)};
}

namespace {

class CommandOracle final : public Oracle {
  Verdict classify(Executor &TestExecutor, const SuiteTest &Test,
                   const RunResult &Result) const override {
    Verdict Classification = classifyTermination(Test, Result);
    if (Classification.Result != Outcome::Masked)
      return Classification;
    return runCheck(TestExecutor, Test, Result);
  }
};

} // namespace

const Oracle &getCommandOracle() {
  static const CommandOracle Instance;
  return Instance;
}

} // namespace fire
