#include "build/Snapshot.h"

#include "build/GitCopy.h"
#include "build/Project.h"
#include "mirror/Permissions.h"
#include "mirror/SourceMirror.h"
#include "support/Error.h"
#include "support/SourceNames.h"

namespace fire {

/// Rejects an invalid \p Request before any file is written.
static void validateRequest(const BuildRequest &Request) {
  ProjectInfo Project = detectProject(Request.Root);
  if (Request.Command.empty() && !Project.isRecognised())
    throwError("{}: {}", Request.Root.string(), UnknownProjectMessage);
  if (!Request.CMakeArgs.empty() &&
      (!Request.Command.empty() || !Project.UsesCMake))
    throwError(
        "the CMake option '{}' applies only when FIRE runs CMake itself; "
        "put it in the build command",
        Request.CMakeArgs.front());
}

void updateSnapshot(const BuildRequest &Request) {
  constexpr unsigned MaxPassCount = 5;
  validateRequest(Request);
  claimDirectory(Request.ResultsDirectory);
  // The copy is consistent once a pass finds that no source has changed since
  // the previous pass. Other files, such as a log, may never stop changing.
  for (unsigned PassCount = 1;; ++PassCount) {
    std::vector<std::string> CopiedFiles =
        snapshotTree(Request.Root, Request.SnapshotDirectory);
    auto It = std::ranges::find_if(CopiedFiles, [](const std::string &Name) {
      return isSourceOrHeader(Name);
    });
    if (It == CopiedFiles.end())
      break;
    if (PassCount == MaxPassCount)
      throwError("{} is modified repeatedly while FIRE copies the project",
                 *It);
  }
  // The results directory has the sources in many forms.
  fs::perms Hidden =
      ~getSourceReaders(Request.Root, Request.SnapshotDirectory) &
      fs::perms::all;
  for (const char *Name : {".", "results.db", "results.db-wal"}) {
    std::error_code IgnoredError;
    fs::permissions(Request.ResultsDirectory / Name, Hidden,
                    fs::perm_options::remove, IgnoredError);
  }
  snapshotRepository(Request.Root, Request.SnapshotDirectory);
}

} // namespace fire
