// The flow of data between the jobs of a traced build.
#pragma once

#include "inputs/AccessTrace.h"

#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>

namespace fire {

/// Files and jobs are identified by their indices in the trace.
class JobGraph {
public:
  explicit JobGraph(const AccessTrace &Trace);

  std::optional<uint32_t> findFile(std::string_view Path) const;
  const std::vector<size_t> &getReaders(uint32_t File) const {
    return Readers[File];
  }
  const std::vector<size_t> &getWriters(uint32_t File) const {
    return Writers[File];
  }

  /// Returns the files that \p Jobs write, and those derived from them. Omits
  /// dependency files, and the outputs of jobs that configure the build.
  std::set<uint32_t> findDerivedFiles(std::vector<size_t> Jobs) const;

private:
  bool isDependencyFile(uint32_t File) const;

  const AccessTrace &Trace;
  std::unordered_map<std::string_view, uint32_t> IndexByPath;
  std::vector<std::vector<size_t>> Readers, Writers;
};

/// Removes temporary files, and jobs that are empty or repeated.
void compactTrace(AccessTrace &Trace);

} // namespace fire
