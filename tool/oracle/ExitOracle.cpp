#include "oracle/ExitOracle.h"

#include "suite/TestFramework.h"

#include <algorithm>
#include <csignal>
#include <cstring>

namespace fire {

static constexpr size_t MaxOutputBytes = 2048, MaxReportBytes = 32 << 10;

std::string truncateToTail(std::string_view Text) {
  if (Text.size() <= MaxOutputBytes)
    return std::string(Text);
  Text.remove_prefix(Text.size() - MaxOutputBytes);
  return "...\n" + std::string(Text.substr(Text.find('\n') + 1));
}

/// Returns \p Text from the start of the first sanitizer report, or "".
static std::string_view findSanitizerReport(std::string_view Text) {
  size_t FirstOffset = Text.npos;
  for (const char *Heading :
       {"ERROR: AddressSanitizer", "ERROR: HWAddressSanitizer",
        "ERROR: LeakSanitizer", "ERROR: UndefinedBehaviorSanitizer",
        "WARNING: MemorySanitizer", "WARNING: ThreadSanitizer",
        ": runtime error: "})
    if (const void *Match =
            memmem(Text.data(), Text.size(), Heading, strlen(Heading)))
      FirstOffset = std::min<size_t>(
          FirstOffset, static_cast<const char *>(Match) - Text.data());
  return FirstOffset == Text.npos
             ? ""
             : Text.substr(Text.rfind('\n', FirstOffset) + 1);
}

static std::string formatSignalName(int Signal) {
  const char *Name = sigabbrev_np(Signal);
  return Name ? std::string("SIG") + Name : fmt::format("signal {}", Signal);
}

static const Pattern *findMatchingPattern(const std::vector<Pattern> &Patterns,
                                          const std::string &Output) {
  auto It = std::ranges::find_if(Patterns, [&](const Pattern &Candidate) {
    return Candidate.hasMatch(Output);
  });
  return It == Patterns.end() ? nullptr : &*It;
}

/// CTest ends a line at a NUL byte too, removes a final carriage return, and
/// appends a newline to each line.
static std::string normalizeOutput(std::string_view Output) {
  std::string Text;
  for (char Character : Output) {
    bool IsLineEnd = Character == '\n' || Character == '\0';
    while (IsLineEnd && Text.ends_with('\r'))
      Text.pop_back();
    Text += IsLineEnd ? '\n' : Character;
  }
  return Text.empty() || Text.ends_with('\n') ? Text : Text + '\n';
}

/// Returns why an exited command failed, or "" if it passed or was skipped.
static std::string getFailureReason(const SuiteTest &Test,
                                    const RunResult &Result) {
  std::string Output =
      Test.Spec->usesExitStatusOnly() || Test.Spec->WorkloadSpec
          ? ""
          : normalizeOutput(Result.Output);
  if (Result.StatusOrSignal == Test.Spec->SkipStatus ||
      findMatchingPattern(Test.Spec->SkipPatterns, Output))
    return "";
  std::string Reason;
  if (const Pattern *Match =
          findMatchingPattern(Test.Spec->FailPatterns, Output))
    Reason = fmt::format("the output matches '{}'", Match->Source);
  else if (Test.Spec->PassPatterns.empty() &&
           Result.StatusOrSignal !=
               (Test.Spec->WorkloadSpec
                    ? Test.Spec->WorkloadSpec->ExpectedStatus
                    : 0))
    Reason = fmt::format("exit status {}", Result.StatusOrSignal);
  else if (!Test.Spec->PassPatterns.empty() &&
           !findMatchingPattern(Test.Spec->PassPatterns, Output))
    Reason =
        fmt::format("the output lacks '{}'", Test.Spec->PassPatterns[0].Source);
  if (Test.Spec->WillFail)
    return Reason.empty() ? "it passed, but should fail" : "";
  return Reason;
}

static Verdict classifyExit(const SuiteTest &Test, const RunResult &Result) {
  Verdict Classification{Outcome::Detected, "", getFailureReason(Test, Result)};
  int Signal = Result.StatusOrSignal - 128;
  if (Classification.Reason.empty())
    return {Outcome::Masked};
  // A shell or script reports its command's signal as status 128 + signal.
  if (!Test.Spec->IsNative && Signal == SIGXFSZ)
    return {Outcome::Exhausted, "", "exceeded the file size limit"};
  if (!Test.Spec->IsNative && Signal > 0 && Signal < 32)
    return {Outcome::Crash, "", "killed by " + formatSignalName(Signal)};
  // Status 0 where the golden run reports an error is a silent failure.
  if (Test.Spec->WorkloadSpec && Result.StatusOrSignal == 0)
    Classification.Result = Outcome::WrongOutput;
  return Classification;
}

Verdict classifyTermination(const SuiteTest &Test, const RunResult &Result) {
  Verdict Classification{.Reason = Result.Reason};
  switch (Result.Termination) {
  case TerminationKind::Exited:
    Classification = classifyExit(Test, Result);
    break;
  case TerminationKind::Signalled:
    Classification = {Outcome::Crash, "",
                      "killed by " + formatSignalName(Result.StatusOrSignal)};
    break;
  case TerminationKind::CpuTimeout:
  case TerminationKind::Stalled:
  case TerminationKind::WallTimeout:
    Classification.Result = Outcome::Hang;
    break;
  case TerminationKind::Exhausted:
    Classification.Result = Outcome::Exhausted;
    break;
  case TerminationKind::MissingFile:
    Classification.Result = Outcome::Detected;
    break;
  case TerminationKind::Failed:
    break;
  }
  std::string_view ErrorOutput =
      Test.Spec->SplitsStreams ? Result.ErrorOutput : Result.Output;
  std::string_view Report = Test.Baseline.HasGoldenUbsanReport
                                ? ""
                                : findSanitizerReport(ErrorOutput);
  // As in CTest, a test that passes despite a sanitizer report has passed.
  if (!Report.empty() &&
      (Classification.Result == Outcome::Detected ||
       Classification.Result == Outcome::Crash ||
       (Classification.Result == Outcome::Masked && Test.Spec->WorkloadSpec))) {
    Classification.Result = Outcome::Crash;
    Classification.Reason =
        Report.substr(0, std::min<size_t>(Report.find('\n'), 200));
  }
  if (!Report.empty())
    Classification.Output = Report.substr(0, MaxReportBytes);
  else if (Classification.Result != Outcome::Masked)
    Classification.Output =
        truncateToTail(Result.Output) + truncateToTail(Result.ErrorOutput);
  if (isCaught(Classification.Result) && !Test.Spec->WorkloadSpec) {
    Classification.CaughtBy = findFailedCase(Test, Result.Output);
    if (Classification.CaughtBy.empty())
      Classification.CaughtBy = Test.Spec->Name;
  }
  return Classification;
}

namespace {

class ExitOracle final : public Oracle {
  Verdict classify(Executor &, const SuiteTest &Test,
                   const RunResult &Result) const override {
    return classifyTermination(Test, Result);
  }
};

} // namespace

const Oracle &getExitOracle() {
  static const ExitOracle Instance;
  return Instance;
}

} // namespace fire
