// A mirror of the project with its log and persistent state, and the
// environment in which its build commands run.
#pragma once

#include "build/Build.h"
#include "build/BuildRecord.h"
#include "compiler/CompilerCommand.h"
#include "support/Process.h"

namespace fire {

class BuildWorkspace : public WorkspaceLayout {
public:
  /// Opens or creates the workspace ResultsDirectory/\p Name, and mirrors the
  /// snapshot. Resets it unless its record shows that it can be built
  /// incrementally. If \p IsInstrumented is set, programs are linked with the
  /// runtime.
  BuildWorkspace(const BuildRequest &Request, const std::string &Name,
                 bool IsInstrumented);
  BuildWorkspace(const BuildWorkspace &) = delete;

  /// Removes the files that builds added to the workspace or changed in it.
  void removeBuildOutputs();
  /// Removes the outputs whose inputs have changed.
  void removeStaleOutputs();
  /// Whether the file system of the workspace or of $TMPDIR is almost full.
  bool isLowOnSpace() const;
  /// Whether the last step may have failed for lack of disk space or memory.
  bool hasResourceFailure() const;
  /// Ends the transaction that Record.beginTransaction() started.
  void commitTransaction();

  /// Adds \p Flags to subsequent compiler commands for \p Sources.
  void addFlags(const std::vector<fs::path> &Sources, const std::string &Flags);
  /// Runs a build step and appends its output to LogFile. Returns false on
  /// failure.
  bool runStep(const std::vector<std::string> &Args,
               const fs::path &WorkingDirectory);
  /// Runs a command and captures its output.
  ProcessResult runAndCapture(std::vector<std::string> Args,
                              const fs::path &WorkingDirectory);
  /// Returns and clears the compiler commands recorded since the last call.
  std::vector<CompilerCommand> takeCompilerCommands() const;
  /// The output of the last step.
  std::string getLastOutput() const;
  /// Throws \p Message, followed by the tail of the last step's output.
  [[noreturn]] void throwBuildError(const std::string &Message) const;

  /// Named values that persist across processes. An unset value is empty.
  std::string loadState(const char *Name) const;
  void saveState(const char *Name, std::string_view Value) const;

  /// The project's sources and headers, as absolute paths in the mirror.
  std::vector<fs::path> getOriginalSources() const;
  /// The environment variables that tests and workloads need.
  std::vector<std::string> getTestEnvironment() const;

  const BuildRequest &Request;
  const fs::path Root, StateDirectory, LogFile;
  /// The build inputs that Record does not cover.
  const std::string Settings;
  BuildRecord Record;
  bool HasFailedStep = false; ///< Whether the last step failed.
  /// The CPU time limit of each process of a step; 0 for no limit.
  unsigned CpuLimitSeconds = 0;

private:
  void resetWorkspace();
  bool runStepOnce(std::vector<std::string> Args,
                   const fs::path &WorkingDirectory);
  std::vector<std::string> getBuildEnvironment() const;

  bool IsInstrumented;
  std::string Flags;
  size_t StepLogOffset = 0;
};

} // namespace fire
