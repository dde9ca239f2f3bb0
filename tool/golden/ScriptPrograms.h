// Finds the programs that a script such as `make check` starts, and which of
// them can run instead of the script.
#pragma once

#include "golden/Golden.h"

namespace fire {

/// A program that behaves the same standalone as in its script, and whose
/// failure fails the script.
struct StandaloneProgram {
  SuiteTest Test;
  uint64_t Key = 0; ///< For scriptFailsOnStatus().
  std::string Output, ErrorOutput;
};

struct ScriptPrograms {
  std::vector<StandaloneProgram> StandalonePrograms;
  bool IsComplete = false; ///< The script starts no other program.
  bool ReadsOutput = true; ///< The script fails if their output is discarded.
};

/// Analyses test \p TestIndex of \p Suite, in at most about \p MaxRuns runs.
ScriptPrograms findScriptPrograms(const GoldenRequest &Request,
                                  ExecutorPool &Pool,
                                  const BuildResult &BuildInfo,
                                  const TestSuite &Suite, size_t TestIndex,
                                  size_t MaxRuns);

/// Returns the program named \p Name in a verdict, if test \p TestIndex starts
/// it.
std::optional<SuiteTest> findStandaloneProgram(Executor &TestExecutor,
                                               const BuildResult &BuildInfo,
                                               const TestSuite &Suite,
                                               size_t TestIndex,
                                               const std::string &Name);

/// Returns whether test \p TestIndex fails when the program with \p Key runs
/// normally but exits with \p ExitStatus.
bool scriptFailsOnStatus(Executor &TestExecutor, const TestSuite &Suite,
                         size_t TestIndex, uint64_t Key, int ExitStatus);

} // namespace fire
