// The filesystem of a sandbox without namespaces: a private temporary directory
// and, with OwnsBuildDirectory, the real build directory, which is restored
// from a copy after each use.
#include "exec/FileListing.h"
#include "exec/Supervisor.h"
#include "mirror/SourceMirror.h"
#include "support/Error.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fire {
namespace {

/// The lock is held while a supervisor may still be restoring files.
FileDescriptor lockDirectory(const fs::path &WorkDirectory) {
  FileDescriptor Lock(open(WorkDirectory.c_str(), O_RDONLY | O_CLOEXEC));
  flock(Lock.get(), LOCK_EX);
  return Lock;
}

class CopyFilesystem : public SandboxFilesystem {
public:
  explicit CopyFilesystem(const SandboxOptions &Options)
      : Options(Options), WorkDirectory(Options.WorkDirectory) {
    recoverBuildDirectory(WorkDirectory);
    Lock = lockDirectory(WorkDirectory);
    TemporaryDirectory = WorkDirectory / "tmp";
    if (Options.Kind == Confinement::Landlock)
      SharedFileDirectory = TemporaryDirectory;
    ControlFilePath = getControlFilePath(Options);
    fs::create_directories(TemporaryDirectory);
    if (!Options.OwnsBuildDirectory)
      return;
    // Grants the owner access to all directories, as in the copy.
    listFiles(Options.BuildDirectory);
    PristineListing = listFiles(Options.BuildDirectory);
    synchronizeDirectory(Options.BuildDirectory, PristineListing,
                         WorkDirectory / "pristine");
    // The symlink records that the build directory may now be modified.
    fs::create_symlink(Options.BuildDirectory, WorkDirectory / "home");
  }

  ~CopyFilesystem() override {
    Lock = FileDescriptor();
    try {
      recoverBuildDirectory(WorkDirectory);
    } catch (const std::exception &Exception) {
      fmt::print(stderr, "fire: {}\n", Exception.what());
    }
  }

  void restoreFiles() override {
    removeMessageQueues(TemporaryDirectory / "mqueue");
    for (const auto &[Name, Metadata] : listFiles(TemporaryDirectory))
      if (!Name.empty() && Name.find('/') == Name.npos)
        fs::remove_all(TemporaryDirectory / Name);
    if (Options.OwnsBuildDirectory && MayBeDirty)
      synchronizeDirectory(WorkDirectory / "pristine", PristineListing,
                           Options.BuildDirectory);
    MayBeDirty = true;
  }

  ChangeSummary detectChanges() override {
    ChangeSummary Changes{.HasLeftoverFiles =
                              listFiles(TemporaryDirectory).size() > 1};
    if (!Options.OwnsBuildDirectory)
      return Changes;
    FileListing CurrentListing = listFiles(Options.BuildDirectory);
    MayBeDirty = Changes.WasModified = CurrentListing != PristineListing;
    Changes.HasLeftoverFiles |=
        haveDifferentFiles(CurrentListing, PristineListing);
    return Changes;
  }

  uint64_t getUsedBytes() override {
    uint64_t PristineBytes = computeTotalSize(PristineListing);
    uint64_t CurrentBytes =
        Options.OwnsBuildDirectory
            ? computeTotalSize(listFiles(Options.BuildDirectory))
            : 0;
    return computeTotalSize(listFiles(TemporaryDirectory)) +
           std::max(CurrentBytes, PristineBytes) - PristineBytes;
  }

  bool isFull() override {
    return fs::space(TemporaryDirectory).available < (1 << 20);
  }

private:
  const SandboxOptions &Options;
  fs::path WorkDirectory;
  FileDescriptor Lock;
  FileListing PristineListing;
  bool MayBeDirty = false;
};

} // namespace

std::unique_ptr<SandboxFilesystem>
makeCopyFilesystem(const SandboxOptions &Options) {
  return std::make_unique<CopyFilesystem>(Options);
}

void recoverBuildDirectory(const fs::path &WorkDirectory) {
  FileDescriptor Lock = lockDirectory(WorkDirectory);
  if (fs::is_symlink(WorkDirectory / "home")) {
    // The results directory may have been moved or copied since.
    fs::path BuildDirectory = fs::read_symlink(WorkDirectory / "home");
    if (isWithinDirectory(BuildDirectory,
                          WorkDirectory.parent_path().parent_path()))
      synchronizeDirectory(WorkDirectory / "pristine",
                           listFiles(WorkDirectory / "pristine"),
                           BuildDirectory);
    fs::remove(WorkDirectory / "home");
  }
  // Restores directory permissions that an experiment removed.
  listFiles(WorkDirectory);
  removeMessageQueues(WorkDirectory / "tmp/mqueue");
  for (const char *Name : {"pristine", "tmp"})
    fs::remove_all(WorkDirectory / Name);
}

} // namespace fire
