#include "cli/Profiling.h"

#include "cli/OptionValues.h"
#include "support/Files.h"
#include "support/Text.h"
#include "support/WaitStatus.h"

#include <cstring>
#include <sys/wait.h>

namespace fire {

std::chrono::nanoseconds parseInterval(const std::string &Text) {
  std::chrono::nanoseconds Interval =
      parseOptionValue("--interval", Text, parseDuration);
  if (Interval < std::chrono::milliseconds(1))
    throwError("--interval must be at least 1ms, but is '{}'", Text);
  return Interval;
}

double parseFraction(std::string_view Flag, const std::string &Text) {
  double Fraction = parseOptionValue(Flag, Text, parsePercent);
  if (Fraction <= 0 || Fraction >= 1)
    throwError("{} must be above 0% and below 100%, but is '{}'", Flag, Text);
  return Fraction;
}

std::vector<Option>
RecordingOptions::appendOptionsTo(std::vector<Option> Options) {
  Options.insert(
      Options.end(),
      {{"--interval", &Interval, "The time between samples, 1ms or more"},
       {"--duration", &Duration,
        "The maximum duration of a run; 0 for no limit"},
       {"--warmup", &WarmUpRuns, "The number of initial runs to discard"},
       {"--no-gpu", &NoGpu, "Omit the GPU columns"},
       {"--show-output", &ShowOutput,
        "Pass the command's output to standard error"},
       {"--ignore-failure", &IgnoreFailure,
        "Keep runs that crash or exit with a status other than 0"}});
  return Options;
}

monitor::SamplingOptions RecordingOptions::getSamplingOptions() const {
  return {parseInterval(Interval),
          parseOptionValue("--duration", Duration, parseDuration), !NoGpu};
}

monitor::Recording
RecordingOptions::recordCommand(const std::vector<std::string> &Command) const {
  monitor::Recording Run = monitor::recordCommand(
      Command, getSamplingOptions(), monitor::makeDefaultLauncher(ShowOutput));
  if (!Run.Status || IgnoreFailure)
    return Run;
  std::string CommandLine;
  for (const std::string &Argument : Command)
    CommandLine += quoteShellArgument(Argument) + " ";
  WaitStatus Status(Run.Status);
  throw Error(
      fmt::format("{}{}; --ignore-failure keeps such runs", CommandLine,
                  Status.HasExited
                      ? fmt::format("exited with status {}", Status.Code)
                      : fmt::format("was killed: {}", strsignal(Status.Code))),
      ExitCode::BadTarget);
}

std::vector<Option>
VerdictOptions::appendOptionsTo(std::vector<Option> Options) {
  Options.insert(
      Options.end(),
      {{"--false-alarms", &FalseAlarmRate,
        "The maximum probability of a false alarm per workload"},
       {"--json", &Json, "Print the verdicts as JSON"},
       {"-o,--out", &HtmlFile, "Also plot the runs in this HTML file"}});
  return Options;
}

double VerdictOptions::getFalseAlarmRate() const {
  return parseFraction("--false-alarms", FalseAlarmRate);
}

ExitCode VerdictOptions::reportVerdicts(
    const std::vector<detect::WorkloadVerdict> &Reports) const {
  fmt::print("{}", Json ? detect::toJson(Reports) : detect::toText(Reports));
  if (!HtmlFile.empty())
    writeFile(HtmlFile, detect::toHtml(Reports));
  return detect::getExitStatus(Reports);
}

} // namespace fire
