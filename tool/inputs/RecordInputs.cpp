#include "inputs/RecordInputs.h"

#include "inputs/Wildcards.h"
#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"

#include <algorithm>
#include <set>

#include <sys/stat.h>
#include <unistd.h>

namespace fire {
namespace {

std::chrono::nanoseconds toDuration(timespec Time) {
  return std::chrono::seconds(Time.tv_sec) +
         std::chrono::nanoseconds(Time.tv_nsec);
}

/// Returns the part of \p Path from the slash after \p Directory, if it is
/// within that directory.
std::optional<std::string> removePrefix(const std::string &Path,
                                        const fs::path &Directory) {
  size_t Length = Directory.native().size();
  if (!Path.starts_with(Directory.native()) ||
      (Path.size() > Length && Path[Length] != '/'))
    return {};
  return Path.substr(Length);
}

class InputCollector {
public:
  InputCollector(const RecordRequest &Request, FileStates &States,
                 InputRecord &Record)
      : Request(Request), Layout(Request.Layout), States(States),
        Record(Record) {}

  void addWildcards(const TracedFile &File) {
    std::error_code IgnoredError;
    if (File.hasAnyFlag(WasReadByScheduler | WasReadByCMake) &&
        (File.hasAnyFlag(WasReadByScheduler) ||
         removePrefix(File.Path, Layout.WorkspaceDirectory)) &&
        fs::is_regular_file(File.Path, IgnoredError) &&
        access(File.Path.c_str(), R_OK) == 0 && !isBuildArtifact(File.Path))
      appendWildcards(readFile(File.Path), Record.Wildcards);
  }

  void addFile(const TracedFile &File) {
    std::optional<std::string> Name =
        removePrefix(File.Path, Layout.WorkspaceDirectory);
    if (Name && (Name->contains("/.git/") || Name->ends_with("/.git")))
      addGitInput(*Name);
    else if (Name)
      addWorkspaceFile(File);
    else if (!removePrefix(File.Path, Layout.ResultsDirectory))
      addExternalFile(File);
  }

private:
  /// A test that queries metadata may depend on the size.
  InputKind getKind(const TracedFile &File) const {
    if (File.hasAnyFlag(WasListed))
      return InputKind::Entries;
    if (File.hasAnyFlag(WasGlobbed))
      return InputKind::GlobbedEntries;
    return File.hasAnyFlag(WasRead) ||
                   (Request.IsTest && File.hasAnyFlag(WasLookedUp) &&
                    !File.hasAnyFlag(WasReplaced))
               ? InputKind::Contents
               : InputKind::Existence;
  }

  FileInput getState(std::string Path, InputKind Kind, InputOrigin Origin) {
    return States.getCurrentState({std::move(Path), Kind, Origin},
                                  Record.Wildcards);
  }

  void addInput(FileInput Input) {
    if (AddedInputs.emplace(Input.Path, Input.Kind).second)
      Record.Files.push_back(std::move(Input));
  }

  void addGitInput(const std::string &Name) {
    addInput(getState(
        Layout.SnapshotDirectory / MirrorMetadataDirectory /
            (Name.ends_with("/.git/index") ? GitIndexName : GitReferencesName),
        Name.ends_with("/.git") ? InputKind::Existence : InputKind::Contents,
        InputOrigin::Project));
  }

  void addWorkspaceFile(const TracedFile &File) {
    InputKind Kind = getKind(File);
    if (!File.hasAnyFlag(WasLookedUp | WasLookedUpByTool | WasRead | WasListed |
                         WasGlobbed) &&
        Request.IsTest)
      return;
    if (Request.IsTest)
      addInput(getState(File.Path, Kind, InputOrigin::Product));
    std::vector<std::string> Paths{File.Path};
    for (const std::string &Alias : File.Aliases)
      Paths.push_back(fs::path(Alias).lexically_normal());
    for (const std::string &Path : Paths) {
      std::optional<std::string> Name =
          removePrefix(Path, Layout.MirrorDirectory);
      if (!Name || Name->contains(MirrorMetadataDirectory))
        continue;
      std::string SnapshotPath = Layout.SnapshotDirectory.native() + *Name;
      // The project's copy of an output replaces it when it changes. For a
      // binary that is harmless, as the build makes it again.
      bool IsOutput = !Request.IsTest && File.hasAnyFlag(WasWritten);
      bool IsRebuilt = Request.IsTest
                           ? Kind == InputKind::Contents &&
                                 getState(SnapshotPath, Kind, {}).StateHash !=
                                     getState(File.Path, Kind, {}).StateHash
                           : IsOutput;
      if (IsRebuilt && isBuildArtifact(File.Path))
        continue;
      // A build handles a change of contents incrementally, and any other
      // change by a clean build.
      if (!Request.IsTest)
        addInput(
            getState(SnapshotPath, InputKind::Existence, InputOrigin::Project));
      addInput(getState(SnapshotPath, IsOutput ? InputKind::Contents : Kind,
                        InputOrigin::Project));
    }
  }

  void addExternalFile(const TracedFile &File) {
    // Skip temporary files and caches. Git's objects are immutable.
    if ((File.hasAnyFlag(WasWritten) &&
         (!File.hasAnyFlag(WasRead) ||
          !File.hasAnyFlag(ExistedAtFirstAccess))) ||
        File.Path.contains("/.git/objects"))
      return;
    InputKind Kind = getKind(File);
    // Only the project's scripts are searched for wildcards.
    if (Kind == InputKind::GlobbedEntries)
      Kind = InputKind::Entries;
    FileInput Input = getState(File.Path, Kind, InputOrigin::External);
    struct stat Status;
    bool Exists = stat(File.Path.c_str(), &Status) == 0;
    if (Exists && toDuration(Status.st_ctim) >= Request.StartTime &&
        (!File.hasAnyFlag(ExistedAtFirstAccess) ||
         (S_ISDIR(Status.st_mode) ? Kind == InputKind::Entries
                                  : Kind == InputKind::Contents)) &&
        // A directory that was absent may have been created for a cache.
        (File.hasAnyFlag(ExistedAtFirstAccess) || !S_ISDIR(Status.st_mode)))
      Record.IncompleteReason = File.Path + " changed while it was in use";
    addInput(Input);
    // An alias detects a symlink that now leads to another file.
    for (const std::string &Alias : File.Aliases)
      if (!removePrefix(Alias, Layout.ResultsDirectory))
        addInput(getState(Alias, Kind, InputOrigin::External));
  }

  const RecordRequest &Request;
  const WorkspaceLayout &Layout;
  FileStates &States;
  InputRecord &Record;
  std::set<std::pair<std::string, InputKind>> AddedInputs;
};

} // namespace

std::chrono::nanoseconds getFileClockTime() {
  timespec Time;
  clock_gettime(CLOCK_REALTIME, &Time);
  return toDuration(Time);
}

InputRecord recordInputs(const AccessTrace &Trace, const RecordRequest &Request,
                         FileStates &States) {
  InputRecord Record{.Command = Request.Command,
                     .IncompleteReason = Trace.IncompleteReason};
  InputCollector Collector(Request, States, Record);
  for (const TracedFile &File : Trace.Files)
    Collector.addWildcards(File);
  std::ranges::sort(Record.Wildcards);
  Record.Wildcards.erase(std::ranges::unique(Record.Wildcards).begin(),
                         Record.Wildcards.end());
  for (const TracedFile &File : Trace.Files)
    Collector.addFile(File);
  return Record;
}

std::string describeInput(const FileInput &Input,
                          const WorkspaceLayout &Layout) {
  std::optional<std::string> Name =
      removePrefix(Input.Path, Layout.SnapshotDirectory);
  if (Name && Name->contains(MirrorMetadataDirectory))
    return Name->ends_with(GitIndexName) ? "the Git index"
                                         : "a Git branch or tag";
  std::string Path = !Name ? Input.Path : Name->empty() ? "." : Name->substr(1);
  return Input.Kind >= InputKind::Entries ? "the list of files in " + Path
                                          : Path;
}

} // namespace fire
