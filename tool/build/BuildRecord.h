// What the builds in one workspace have read and written. It decides which
// outputs a change invalidates, without relying on the dependencies that the
// build system declares.
//
// The record is the workspace's commit marker: it is absent from the first
// change to the workspace until saveRecord(). A workspace without one is reset.
#pragma once

#include "inputs/RecordInputs.h"
#include "support/Process.h"

#include <set>

namespace fire {

class BuildRecord {
public:
  /// Loads the record from \p File. \p Command is the text of the build
  /// command.
  BuildRecord(const WorkspaceLayout &Layout, fs::path File,
              std::string Command);

  /// Invalidates the outputs that depend on changed inputs. Returns the reason
  /// if only a clean build is safe, and otherwise an empty string.
  std::string applyChangedInputs();
  /// Invalidates the outputs that were changed or removed after their build.
  void applyChangedOutputs();
  /// Invalidates the outputs that depend on files whose replacement in the
  /// mirror has changed. Returns false if only a clean build is safe.
  bool applyChangedReplacements();
  /// Invalidates the outputs that depend on \p Files.
  void invalidateDependents(const std::vector<fs::path> &Files);

  /// The invalidated outputs that have not been written since.
  std::vector<fs::path> getStaleOutputs() const;
  /// Whether a build step failed to read one of getStaleOutputs().
  bool wasStaleOutputNeeded() const;

  /// Runs a build step and records its accesses.
  ProcessResult runStep(const ProcessSpec &Spec);

  void clearRecord();
  /// Removes the saved record. Call it before any change to the workspace.
  void beginTransaction();
  /// Computes getInputs() and, if \p ShouldPersist, commits the transaction.
  void saveRecord(bool ShouldPersist);

  const InputRecord &getInputs() const { return State.Inputs; }
  const AccessTrace &getTrace() const { return State.Trace; }
  bool exists() const { return WasLoaded; }

  /// Set by applyChangedInputs(): whether any input changed, and the files that
  /// the affected jobs read.
  bool HasChangedInputs = false;
  std::set<std::string> AffectedFiles;

private:
  struct StoredState {
    InputRecord Inputs;
    std::map<std::string, uint64_t> Variables;
    AccessTrace Trace;
    std::map<std::string, uint64_t> ReplacementHashes;
    /// The size and modification time of each output, by file index.
    std::map<uint32_t, std::string> OutputStamps;
  };

  void markStale(const std::set<uint32_t> &Outputs);

  const WorkspaceLayout &Layout;
  fs::path File;
  std::string Command;
  StoredState State;
  FileStates States;
  std::chrono::nanoseconds StartTime = getFileClockTime();
  bool WasLoaded = false, IsTracing = true;
};

} // namespace fire
