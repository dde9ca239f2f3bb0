// Derives an InputRecord from an AccessTrace.
#pragma once

#include "inputs/FileStates.h"

#include <chrono>

namespace fire {

struct RecordRequest {
  const WorkspaceLayout &Layout;
  /// Products are inputs of a test, but not of the build that made them.
  bool IsTest = false;
  std::string Command;
  /// An external file that changed after this time may have been read in
  /// another state.
  std::chrono::nanoseconds StartTime;
};

/// The current time of the clock that stamps files.
std::chrono::nanoseconds getFileClockTime();

/// The workspace must be in the state in which the traced processes started,
/// unless they were a build.
InputRecord recordInputs(const AccessTrace &Trace, const RecordRequest &Request,
                         FileStates &States);

/// Names \p Input as the user knows it: a project file by its relative path.
std::string describeInput(const FileInput &Input,
                          const WorkspaceLayout &Layout);

} // namespace fire
