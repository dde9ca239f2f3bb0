#include "inputs/Variables.h"

#include "support/Environment.h"
#include "support/Hash.h"

#include <algorithm>
#include <ranges>

#include <fnmatch.h>

namespace fire {

static bool matchesAny(const std::string &Name,
                       std::initializer_list<const char *> Globs) {
  return std::ranges::any_of(Globs, [&](const char *Glob) {
    return fnmatch(Glob, Name.c_str(), 0) == 0;
  });
}

/// A shell or FIRE sets these, or they affect only parallelism.
static bool isOverridden(const std::string &Name) {
  return matchesAny(Name, {"_", "PWD", "OLDPWD", "SHLVL", "TMPDIR",
                           "CMAKE_BUILD_PARALLEL_LEVEL", "FIRE_FAULT"});
}

/// Shells and compilers read these, but only to interact with a terminal.
static bool isTerminalVariable(const std::string &Name) {
  return matchesAny(Name, {"TERM", "TERM_*", "COLORTERM", "COLUMNS", "LINES",
                           "SSH_*", "XDG_SESSION*", "WINDOWID", "TMUX*", "STY",
                           "DBUS_*", "HOSTNAME", "VSCODE_*", "GNOME_TERMINAL_*",
                           "KONSOLE_*", "KITTY_*", "WT_SESSION", "GPG_TTY"});
}

static bool isJobVariable(const std::string &Name) {
  return matchesAny(Name, {"CI_*", "GITHUB_*", "RUNNER_*", "ACTIONS_*",
                           "GITLAB_*", "BUILD_*", "SLURM*", "ENVIRONMENT",
                           "INVOCATION_ID", "JOURNAL_STREAM",
                           "SYSTEMD_EXEC_PID", "PYTEST_CURRENT_TEST"});
}

std::map<std::string, uint64_t> hashVariables() {
  std::map<std::string, uint64_t> Hashes;
  for (const auto &[Name, Value] : getEnvironment())
    if (!isOverridden(Name))
      Hashes.emplace(Name, computeStableHash(Value));
  return Hashes;
}

static std::set<std::string>
findDifferences(const std::map<std::string, uint64_t> &RecordedVariables) {
  std::vector<std::pair<std::string, uint64_t>> Differences;
  std::ranges::set_symmetric_difference(RecordedVariables, hashVariables(),
                                        std::back_inserter(Differences));
  return {std::from_range, Differences | std::views::keys};
}

VariableComparison::VariableComparison(
    const std::map<std::string, uint64_t> &RecordedVariables)
    : ChangedNames(findDifferences(RecordedVariables)),
      TerminalSearch({std::from_range,
                      ChangedNames | std::views::filter(isTerminalVariable)}),
      JobSearch(
          {std::from_range, ChangedNames | std::views::filter(isJobVariable)}) {
  std::erase_if(ChangedNames, isTerminalVariable);
  std::erase_if(ChangedNames, isJobVariable);
}

std::set<std::string>
VariableComparison::findChangedVariables(const InputRecord &Record) {
  std::set<std::string> Names = ChangedNames;
  Names.merge(TerminalSearch.findNames(Record, false));
  Names.merge(JobSearch.findNames(Record, true));
  return Names;
}

std::set<std::string> findProjectVariables(const InputRecord &Record) {
  std::set<std::string> Names;
  for (const auto &[Name, Hash] : hashVariables())
    if (!isTerminalVariable(Name) &&
        !matchesAny(Name, {"HOME", "PATH", "USER", "LOGNAME", "SHELL", "SLURM*",
                           "XDG_*", "?"}))
      Names.insert(Name);
  return NameSearch(std::move(Names)).findNames(Record, false);
}

} // namespace fire
