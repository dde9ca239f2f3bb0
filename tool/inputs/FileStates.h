// Computes and caches the state of files, as an InputRecord stores it.
#pragma once

#include "inputs/InputRecord.h"

#include <unordered_map>

namespace fire {

/// Assumes that no file changes during its lifetime.
class FileStates {
public:
  /// Returns \p Input with the current state. \p Wildcards are those of its
  /// record.
  FileInput getCurrentState(FileInput Input,
                            const std::vector<std::string> &Wildcards);

  /// Returns the inputs of \p Record whose state differs, with their current
  /// state.
  std::vector<FileInput> findChangedFiles(const InputRecord &Record);

private:
  /// The content hash for each stat hash.
  std::unordered_map<uint64_t, uint64_t> StateHashes;
};

} // namespace fire
