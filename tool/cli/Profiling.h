// The options that fire monitor, detect and compare have in common.
#pragma once

#include "detect/Report.h"
#include "monitor/Record.h"
#include "options/Command.h"

namespace fire {

/// The options for running and sampling a command.
struct RecordingOptions {
  /// Returns \p Options with these options appended.
  std::vector<Option> appendOptionsTo(std::vector<Option> Options);
  monitor::SamplingOptions getSamplingOptions() const;
  /// Throws if the command fails, unless IgnoreFailure is set.
  monitor::Recording
  recordCommand(const std::vector<std::string> &Command) const;

  std::string Interval = "100ms", Duration = "30s";
  unsigned WarmUpRuns = 3;
  bool NoGpu = false, ShowOutput = false, IgnoreFailure = false;
};

/// The options for a verdict's false alarm rate and output format.
struct VerdictOptions {
  std::vector<Option> appendOptionsTo(std::vector<Option> Options);
  double getFalseAlarmRate() const;
  ExitCode
  reportVerdicts(const std::vector<detect::WorkloadVerdict> &Reports) const;

  std::string FalseAlarmRate = "5%", HtmlFile;
  bool Json = false;
};

/// Parses a duration of at least 1 ms.
std::chrono::nanoseconds parseInterval(const std::string &Text);

/// Parses \p Text, the value of \p Flag, which must be above 0% and below 100%.
double parseFraction(std::string_view Flag, const std::string &Text);

} // namespace fire
