// Decides which environment variables are inputs. A process reads them without
// a system call and may compute their names, so each is an input, except that
// one which identifies a terminal, a login or a CI job must occur by name in a
// file that the process read.
#pragma once

#include "inputs/NameSearch.h"

namespace fire {

/// The hash of each variable of this process.
std::map<std::string, uint64_t> hashVariables();

class VariableComparison {
public:
  /// Compares the current environment with \p RecordedVariables.
  explicit VariableComparison(
      const std::map<std::string, uint64_t> &RecordedVariables);

  /// Returns the changed variables that are inputs of \p Record.
  std::set<std::string> findChangedVariables(const InputRecord &Record);

private:
  std::set<std::string> ChangedNames;
  NameSearch TerminalSearch, JobSearch;
};

/// Returns the variables that the project's files in \p Record name, except
/// those that describe the machine or the user.
std::set<std::string> findProjectVariables(const InputRecord &Record);

} // namespace fire
