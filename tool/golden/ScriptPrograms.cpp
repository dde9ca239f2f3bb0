#include "golden/ScriptPrograms.h"

#include "golden/Budget.h"
#include "golden/Coverage.h"
#include "mirror/SourceMirror.h"
#include "oracle/ExitOracle.h"
#include "support/Environment.h"
#include "support/Text.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <ranges>
#include <unistd.h>

namespace fire {
namespace {

/// One process, as the runtime logged it.
struct LoggedProcess {
  FireProgramStart StartRecord{};
  std::optional<FireProgramEnd> EndRecord;
  std::vector<std::string> Strings;
};

template <class T> T decodePayload(const EventLogRecord &Record) {
  T Payload{};
  std::memcpy(
      &Payload, Record.Entries.data(),
      std::min(sizeof Payload, Record.Entries.size() * sizeof(uint64_t)));
  return Payload;
}

std::vector<LoggedProcess> parseProcessLog(const RunResult &Result) {
  std::vector<LoggedProcess> Processes;
  std::map<uint64_t, size_t> IndexByProcessId;
  for (const EventLogRecord &Record : Result.EventLog) {
    if (Record.Kind == FireProgramStarted) {
      LoggedProcess &NewProcess = Processes.emplace_back(
          LoggedProcess{decodePayload<FireProgramStart>(Record)});
      for (auto Field : std::views::split(Record.CaseName, '\0'))
        NewProcess.Strings.emplace_back(Field.begin(), Field.end());
      NewProcess.Strings.pop_back();
      IndexByProcessId[NewProcess.StartRecord.ProcessId] = Processes.size() - 1;
    } else if (Record.Kind == FireProgramEnded) {
      auto EndRecord = decodePayload<FireProgramEnd>(Record);
      Processes.at(IndexByProcessId[EndRecord.ProcessId]).EndRecord = EndRecord;
    }
  }
  return Processes;
}

RunSpec addScriptDirective(RunSpec Spec, const std::string &Directive) {
  Spec.Environment.push_back(FIRE_SCRIPT_VARIABLE "=" + Directive);
  return Spec;
}

RunResult runWithProcessLog(Executor &TestExecutor, RunSpec Spec,
                            size_t SiteCount) {
  enableCoverage(Spec, SiteCount);
  Spec.TracesOpens = true;
  return TestExecutor.runCommand(addScriptDirective(std::move(Spec), "log"));
}

bool producesOutcome(Executor &TestExecutor, const TestSuite &Suite,
                     size_t TestIndex, const std::string &Directive,
                     Outcome ExpectedOutcome) {
  return classifyTermination(Suite.Tests[TestIndex],
                             TestExecutor.runCommand(addScriptDirective(
                                 Suite.makeRunSpec(TestIndex), Directive)))
             .Result == ExpectedOutcome;
}

bool isStandaloneCandidate(const LoggedProcess &Candidate,
                           const BuildResult &BuildInfo) {
  return Candidate.StartRecord.IsStandalone && Candidate.EndRecord &&
         !Candidate.EndRecord->Status &&
         Candidate.StartRecord.CommandStringCount > 2 &&
         isWithinDirectory(Candidate.Strings[0],
                           BuildInfo.Layout.WorkspaceDirectory);
}

SuiteTest makeStandaloneTest(const LoggedProcess &Candidate,
                             const BuildResult &BuildInfo) {
  auto FirstVariable =
      Candidate.Strings.begin() + Candidate.StartRecord.CommandStringCount;
  const fs::path Path = Candidate.Strings[0];
  TestSpec Spec{.Name = Path.lexically_relative(
                    isWithinDirectory(Path, BuildInfo.Layout.MirrorDirectory)
                        ? BuildInfo.Layout.MirrorDirectory
                        : BuildInfo.Layout.WorkspaceDirectory),
                .Arguments = {Candidate.Strings.begin() + 2, FirstVariable},
                .Directory = Candidate.Strings[1],
                .IsNative = true,
                .SplitsStreams = true};
  for (const std::string &Argument : Spec.Arguments | std::views::drop(1))
    Spec.Name += ' ' + quoteShellArgument(Argument);
  if (std::error_code IgnoredError;
      Spec.Arguments[0].find('/') == std::string::npos ||
      !fs::equivalent(fs::path(Spec.Directory) / Spec.Arguments[0], Path,
                      IgnoredError))
    Spec.Arguments[0] = Path;
  Spec.Environment.append_range(getEnvironment() | std::views::keys);
  Spec.Environment.insert(Spec.Environment.end(), FirstVariable,
                          Candidate.Strings.end());
  Spec.Environment.emplace_back(FIRE_SCRIPT_VARIABLE);
  // Each sandbox has its own temporary directory.
  std::erase_if(Spec.Environment, [&](const std::string &Entry) {
    return Entry == "TMPDIR" ||
           (Entry.starts_with(
                "TMPDIR=" +
                BuildInfo.Layout.WorkspaceDirectory.parent_path().native()) &&
            !Entry.starts_with("TMPDIR=" +
                               BuildInfo.Layout.WorkspaceDirectory.native()));
  });
  SuiteTest Standalone(std::move(Spec));
  Standalone.Baseline.Limits = getGoldenLimits(Standalone);
  return Standalone;
}

/// Runs \p Candidate standalone. Returns it if it has the same ExecutionHash as
/// in the script, and opens no file in ScriptResult.ChangedFiles.
std::optional<StandaloneProgram>
tryRunStandalone(Executor &TestExecutor, const LoggedProcess &Candidate,
                 const RunResult &ScriptResult, const BuildResult &BuildInfo,
                 size_t SiteCount) {
  if (!isStandaloneCandidate(Candidate, BuildInfo))
    return {};
  TestSuite StandaloneSuite{
      .Tests = {makeStandaloneTest(Candidate, BuildInfo)}};
  RunResult Result = runWithProcessLog(
      TestExecutor, StandaloneSuite.makeRunSpec(0), SiteCount);
  std::vector<LoggedProcess> RerunProcesses = parseProcessLog(Result);
  if (Result.Termination != TerminationKind::Exited || Result.StatusOrSignal ||
      !Result.OpenedFiles || RerunProcesses.empty() ||
      !RerunProcesses[0].EndRecord ||
      RerunProcesses[0].EndRecord->ExecutionHash !=
          Candidate.EndRecord->ExecutionHash ||
      std::ranges::any_of(*Result.OpenedFiles, [&](const std::string &File) {
        return std::ranges::binary_search(ScriptResult.ChangedFiles, File) &&
               fs::exists(BuildInfo.Layout.WorkspaceDirectory / File);
      }))
    return {};
  return StandaloneProgram{StandaloneSuite.Tests[0], Candidate.StartRecord.Key,
                           Result.Output, Result.ErrorOutput};
}

} // namespace

bool scriptFailsOnStatus(Executor &TestExecutor, const TestSuite &Suite,
                         size_t TestIndex, uint64_t Key, int ExitStatus) {
  return producesOutcome(TestExecutor, Suite, TestIndex,
                         fmt::format("{} {}", Key, ExitStatus),
                         Outcome::Detected);
}

std::optional<SuiteTest> findStandaloneProgram(Executor &TestExecutor,
                                               const BuildResult &BuildInfo,
                                               const TestSuite &Suite,
                                               size_t TestIndex,
                                               const std::string &Name) {
  for (const LoggedProcess &Candidate : parseProcessLog(
           runWithProcessLog(TestExecutor, Suite.makeRunSpec(TestIndex),
                             BuildInfo.Sites.Sites.size())))
    if (isStandaloneCandidate(Candidate, BuildInfo))
      if (SuiteTest Test = makeStandaloneTest(Candidate, BuildInfo);
          Test.Spec->Name == Name)
        return Test;
  return {};
}

ScriptPrograms findScriptPrograms(const GoldenRequest &Request,
                                  ExecutorPool &Pool,
                                  const BuildResult &BuildInfo,
                                  const TestSuite &Suite, size_t TestIndex,
                                  size_t MaxRuns) {
  RunResult ScriptResult;
  ScriptPrograms Analysis;
  Pool.runParallel(2, [&](Executor &TestExecutor, size_t JobIndex) {
    if (JobIndex == 0)
      ScriptResult = runWithProcessLog(
          TestExecutor, Suite.makeRunSpec(TestIndex), Request.SiteCount);
    else
      Analysis.ReadsOutput = !producesOutcome(TestExecutor, Suite, TestIndex,
                                              "mute", Outcome::Masked);
  });
  std::vector<LoggedProcess> Processes = parseProcessLog(ScriptResult);
  if (!ScriptResult.OpenedFiles ||
      classifyTermination(Suite.Tests[TestIndex], ScriptResult).Result !=
          Outcome::Masked)
    return {};

  // A program whose failure does not fail the script may control whether later
  // programs run, so the search ends there. If there are more than MaxRuns
  // programs, only the first are tried, as the likeliest unit tests.
  std::atomic<size_t> EndIndex =
      Processes.size() <= MaxRuns ? Processes.size() : MaxRuns / 4;
  std::vector<std::optional<StandaloneProgram>> VerifiedPrograms(
      Processes.size());
  Pool.runParallel(Processes.size(), [&](Executor &TestExecutor, size_t I) {
    const LoggedProcess &Candidate = Processes[I];
    if (I >= EndIndex || (Candidate.EndRecord && Candidate.EndRecord->Status))
      return;
    auto HasSameKey = [&](const LoggedProcess &OtherProcess) {
      return OtherProcess.StartRecord.Key == Candidate.StartRecord.Key;
    };
    if (!scriptFailsOnStatus(TestExecutor, Suite, TestIndex,
                             Candidate.StartRecord.Key, 1))
      for (size_t CurrentEndIndex = EndIndex;
           I < CurrentEndIndex &&
           !EndIndex.compare_exchange_weak(CurrentEndIndex, I);) {
      }
    else if (std::ranges::count_if(Processes, HasSameKey) == 1)
      VerifiedPrograms[I] = tryRunStandalone(
          TestExecutor, Candidate, ScriptResult, BuildInfo, Request.SiteCount);
  });
  for (const std::optional<StandaloneProgram> &Program :
       VerifiedPrograms | std::views::take(EndIndex.load()))
    if (Program)
      Analysis.StandalonePrograms.push_back(*Program);
  // A program with a cleared environment attaches, but is not logged.
  Analysis.IsComplete =
      Analysis.StandalonePrograms.size() == Processes.size() &&
      ScriptResult.AttachCount == Processes.size();
  return Analysis;
}

} // namespace fire
