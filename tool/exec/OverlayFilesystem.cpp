// The filesystem of a sandbox with namespaces. All mounts are read-only, except
// that the build directory and the temporary directories have a tmpfs overlay
// at their original paths. Restoring them mounts a new overlay.
#include "exec/FileListing.h"
#include "exec/Supervisor.h"
#include "mirror/SourceMirror.h"
#include "support/Error.h"
#include "support/Text.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace fire {
namespace {

/// The tmpfs that holds the overlays' upper layers.
const fs::path LayersDirectory = "/dev/.fire/layers";
/// The tmpfs for SandboxOptions::CopiesBuildDirectory.
const fs::path CopyDirectory = "/dev/.fire/copy";
const fs::path QueueDirectory = "/dev/mqueue";

/// An O_PATH descriptor that keeps a path accessible after a mount hides it.
struct PinnedPath {
  explicit PinnedPath(const fs::path &Path)
      : Path(Path), File(checkSyscall(open(Path.c_str(), O_PATH | O_CLOEXEC),
                                      "open " + Path.string())) {}
  /// Returns a path with no character that is special in mount options.
  std::string getDescriptorPath() const {
    return fmt::format("/proc/self/fd/{}", File.get());
  }

  fs::path Path;
  FileDescriptor File;
};

void setMountAttributes(const fs::path &Path, uint64_t SetMask,
                        uint64_t ClearMask, unsigned Flags = 0) {
  mount_attr Attributes{.attr_set = SetMask, .attr_clr = ClearMask};
  checkSyscall(mount_setattr(AT_FDCWD, Path.c_str(), Flags, &Attributes,
                             sizeof Attributes),
               "set the mount attributes of " + Path.string());
}

void mountFilesystem(const char *Type, const fs::path &Path,
                     unsigned long Flags, const std::string &Options) {
  checkSyscall(
      mount(Type, Path.c_str(), Type, Flags | MS_NOSUID, Options.c_str()),
      fmt::format("mount {} on {}", Type, Path.string()));
}

void mountBind(const std::string &Source, const fs::path &Path) {
  if (!fs::exists(Path)) {
    fs::create_directories(fs::is_directory(Source) ? Path
                                                    : Path.parent_path());
    mknod(Path.c_str(), S_IFREG | 0600, 0);
  }
  checkSyscall(
      mount(Source.c_str(), Path.c_str(), nullptr, MS_BIND | MS_REC, nullptr),
      "mount " + Path.string());
}

void bindWritable(const std::string &Source, const fs::path &Path) {
  mountBind(Source, Path);
  // A flag that the host set cannot be cleared, so clear NODEV only for
  // devices.
  bool IsDevice =
      Path.string().starts_with("/dev/") && !fs::is_regular_file(Path);
  setMountAttributes(Path, 0,
                     MOUNT_ATTR_RDONLY | (IsDevice ? MOUNT_ATTR_NODEV : 0));
}

/// A read-only mount does not prevent connections to the Unix sockets on it.
void hideSockets(const SandboxOptions &Options,
                 const std::string &UnixSocketTable) {
  auto IsAllowed = [&](const fs::path &Socket) {
    std::error_code IgnoredError;
    for (const auto *AllowedPaths : {&Options.Services, &Options.WritablePaths})
      for (fs::path Ancestor = Socket; Ancestor != "/";
           Ancestor = Ancestor.parent_path())
        for (const std::string &Path : *AllowedPaths)
          if (fs::equivalent(Ancestor, Path, IgnoredError))
            return true;
    return false;
  };
  if (Options.Network)
    return;
  for (const std::string &Line : splitList(UnixSocketTable, '\n')) {
    size_t PathOffset = Line.find(" /");
    std::string Socket =
        PathOffset == Line.npos ? "" : Line.substr(PathOffset + 1);
    std::error_code IgnoredError;
    // Sockets below an overlay are already unreachable.
    if (!Socket.starts_with("/tmp/") && fs::is_socket(Socket, IgnoredError) &&
        !IsAllowed(Socket))
      mount("/dev/null", Socket.c_str(), nullptr, MS_BIND, nullptr);
  }
}

class OverlayFilesystem : public SandboxFilesystem {
public:
  OverlayFilesystem(const SandboxOptions &Options,
                    const std::string &UnixSocketTable);
  void restoreFiles() override;
  fs::path getStablePath(const fs::path &Program) override {
    return BuildDirectory.getDescriptorPath() /
           fs::canonical(Program).lexically_relative(BuildDirectory.Path);
  }
  ChangeSummary detectChanges() override;
  uint64_t getUsedBytes() override {
    struct statvfs SpaceInfo = getSpaceInfo();
    uint64_t PristineBytes = computeTotalSize(PristineListing);
    uint64_t CopyBytes =
        PristineBytes ? computeTotalSize(listFiles(CopyDirectory)) : 0;
    return std::max(CopyBytes, PristineBytes) - PristineBytes +
           (SpaceInfo.f_blocks - SpaceInfo.f_bfree + SpaceInfo.f_files -
            SpaceInfo.f_ffree) *
               SpaceInfo.f_frsize;
  }
  bool isFull() override {
    return !getSpaceInfo().f_bavail || !getSpaceInfo().f_favail;
  }

private:
  void createDevices();
  void unmountLayers();
  void mountOverlay(const PinnedPath &LowerDirectory);
  static struct statvfs getSpaceInfo();
  std::string computeSignature() const;

  std::vector<PinnedPath> TemporaryDirectories, WritablePaths, VisiblePaths;
  PinnedPath BuildDirectory;
  uint64_t CapacityBytes;
  std::vector<fs::path> MountPoints;
  /// The upper and the lower directory of each overlay.
  std::vector<std::pair<fs::path, std::string>> UpperLayers;
  std::string CleanSignature;
  FileListing PristineListing; ///< Empty unless the build directory is copied.
};

OverlayFilesystem::OverlayFilesystem(const SandboxOptions &Options,
                                     const std::string &UnixSocketTable)
    : BuildDirectory(Options.BuildDirectory),
      CapacityBytes(getPhysicalMemoryBytes() / 2 / Options.SandboxCount) {
  TemporaryDirectory = "/tmp";
  ControlFilePath = getControlFilePath(Options);
  for (const char *Path : {"/tmp", "/var/tmp"})
    if (fs::is_directory(fs::symlink_status(Path)))
      TemporaryDirectories.emplace_back(Path);
  for (const std::string &Path : Options.WritablePaths)
    WritablePaths.emplace_back(Path);
  for (const std::string &Service : Options.Services)
    if (Service.starts_with('/'))
      VisiblePaths.emplace_back(Service);
  for (const char *Subdirectory : {"lib", "libexec"})
    VisiblePaths.emplace_back(getInstallPrefix() / Subdirectory);

  mount_attr PrivatePropagation{.propagation = MS_PRIVATE};
  checkSyscall(mount_setattr(AT_FDCWD, "/", AT_RECURSIVE, &PrivatePropagation,
                             sizeof PrivatePropagation),
               "make the mounts private");
  hideSockets(Options, UnixSocketTable);
  mountFilesystem("proc", "/proc", MS_NODEV | MS_NOEXEC, "");
  setMountAttributes("/",
                     MOUNT_ATTR_RDONLY | MOUNT_ATTR_NODEV | MOUNT_ATTR_NOSUID,
                     0, AT_RECURSIVE);
  createDevices();
  if (Options.CopiesBuildDirectory) {
    mountFilesystem("tmpfs", CopyDirectory, MS_NODEV,
                    fmt::format("size={}", CapacityBytes));
    PristineListing = listFiles(BuildDirectory.getDescriptorPath() + "/.");
  }
  restoreFiles();
}

/// Replaces /dev, because root can write to a block device even on a read-only
/// mount.
void OverlayFilesystem::createDevices() {
  std::vector<PinnedPath> Devices;
  for (const char *Name : {"null", "zero", "full", "random", "urandom", "tty"})
    if (fs::exists(fs::path("/dev") / Name))
      Devices.emplace_back(fs::path("/dev") / Name);
  mountFilesystem("tmpfs", "/dev", 0, "mode=755");
  for (const PinnedPath &Device : Devices) {
    mountBind(Device.getDescriptorPath(), Device.Path);
    setMountAttributes(Device.Path, 0, MOUNT_ATTR_NODEV);
  }
  for (const fs::path &Directory : {fs::path("/dev/pts"),
                                    {"/dev/shm"},
                                    LayersDirectory,
                                    CopyDirectory,
                                    QueueDirectory})
    fs::create_directories(Directory);
  mountFilesystem("devpts", "/dev/pts", MS_NOEXEC, "newinstance,ptmxmode=666");
  // This fails only on a kernel without message queues.
  mount("mqueue", QueueDirectory.c_str(), "mqueue",
        MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr);
  for (auto [Name, Target] : {std::pair("ptmx", "pts/ptmx"),
                              {"fd", "/proc/self/fd"},
                              {"stdin", "fd/0"},
                              {"stdout", "fd/1"},
                              {"stderr", "fd/2"}})
    fs::create_symlink(Target, fs::path("/dev") / Name);
  for (const PinnedPath &WritablePath : WritablePaths)
    if (WritablePath.Path.string().starts_with("/dev/") &&
        !WritablePath.Path.string().starts_with("/dev/shm"))
      mountBind(WritablePath.getDescriptorPath(), WritablePath.Path);
  // A mount point cannot be removed.
  checkSyscall(mknod(ControlFilePath.c_str(), S_IFREG | 0600, 0),
               "create the control file " + ControlFilePath.string());
  mountBind(ControlFilePath, ControlFilePath);
  setMountAttributes("/dev", MOUNT_ATTR_RDONLY, 0);
}

void OverlayFilesystem::mountOverlay(const PinnedPath &LowerDirectory) {
  fs::path UpperDirectory =
      LayersDirectory / std::to_string(UpperLayers.size());
  std::string WorkDirectory = UpperDirectory.string() + ".work";
  fs::create_directory(UpperDirectory, LowerDirectory.getDescriptorPath());
  fs::create_directory(WorkDirectory);
  if (!fs::exists(LowerDirectory.Path))
    fs::create_directories(LowerDirectory.Path);
  UpperLayers.emplace_back(UpperDirectory, LowerDirectory.getDescriptorPath());
  std::string Options =
      fmt::format("lowerdir={},upperdir={},workdir={},userxattr",
                  LowerDirectory.getDescriptorPath(), UpperDirectory.string(),
                  WorkDirectory);
  // A directory with submounts cannot be overlaid. A temporary directory then
  // starts empty.
  if (&LowerDirectory == &BuildDirectory)
    mountFilesystem("overlay", LowerDirectory.Path, MS_NODEV, Options);
  else if (mount("overlay", LowerDirectory.Path.c_str(), "overlay",
                 MS_NOSUID | MS_NODEV, Options.c_str()) != 0)
    mountBind(UpperDirectory, LowerDirectory.Path);
  MountPoints.push_back(LowerDirectory.Path);
}

void OverlayFilesystem::unmountLayers() {
  for (; !MountPoints.empty(); MountPoints.pop_back())
    checkSyscall(umount2(MountPoints.back().c_str(), MNT_DETACH),
                 "unmount " + MountPoints.back().string());
  UpperLayers.clear();
}

void OverlayFilesystem::restoreFiles() {
  removeMessageQueues(QueueDirectory);
  if (!PristineListing.empty())
    synchronizeDirectory(BuildDirectory.getDescriptorPath(), PristineListing,
                         CopyDirectory);
  if (!MountPoints.empty() && computeSignature() == CleanSignature)
    return;
  unmountLayers();
  mountFilesystem("tmpfs", LayersDirectory, MS_NODEV,
                  fmt::format("size={}", CapacityBytes));
  MountPoints.push_back(LayersDirectory);
  fs::create_directory(LayersDirectory / "shm");
  mountBind(LayersDirectory / "shm", "/dev/shm");
  MountPoints.emplace_back("/dev/shm");
  UpperLayers.emplace_back(LayersDirectory / "shm", "");
  for (const PinnedPath &Directory : TemporaryDirectories)
    mountOverlay(Directory);
  for (const PinnedPath &VisiblePath : VisiblePaths) {
    if (fs::exists(VisiblePath.Path) && !fs::is_socket(VisiblePath.Path))
      continue;
    mountBind(VisiblePath.getDescriptorPath(), VisiblePath.Path);
    MountPoints.push_back(VisiblePath.Path);
  }
  // The build directory is private even if it is below a writable path.
  for (bool ContainsBuildDirectory : {true, false}) {
    for (const PinnedPath &WritablePath : WritablePaths) {
      if (isWithinDirectory(BuildDirectory.Path, WritablePath.Path) !=
          ContainsBuildDirectory)
        continue;
      bindWritable(WritablePath.getDescriptorPath(), WritablePath.Path);
      MountPoints.push_back(WritablePath.Path);
    }
    if (ContainsBuildDirectory && PristineListing.empty()) {
      mountOverlay(BuildDirectory);
    } else if (ContainsBuildDirectory) {
      mountBind(CopyDirectory, BuildDirectory.Path);
      MountPoints.push_back(BuildDirectory.Path);
    }
  }
  CleanSignature = computeSignature();
}

struct statvfs OverlayFilesystem::getSpaceInfo() {
  struct statvfs SpaceInfo{};
  checkSyscall(statvfs(LayersDirectory.c_str(), &SpaceInfo),
               "get the free space of " + LayersDirectory.string());
  return SpaceInfo;
}

/// Any change adds a file to an upper layer, or modifies the layer's root.
std::string OverlayFilesystem::computeSignature() const {
  std::string Signature = std::to_string(getSpaceInfo().f_ffree);
  for (const auto &[UpperDirectory, LowerDirectory] : UpperLayers) {
    struct stat FileStatus{};
    stat(UpperDirectory.c_str(), &FileStatus);
    Signature +=
        fmt::format(" {} {}", FileStatus.st_mode, FileStatus.st_ctim.tv_nsec);
  }
  return Signature;
}

SandboxFilesystem::ChangeSummary OverlayFilesystem::detectChanges() {
  if (!fs::is_empty(QueueDirectory))
    return {true, true};
  if (!PristineListing.empty() &&
      haveDifferentFiles(listFiles(CopyDirectory), PristineListing))
    return {true, true};
  if (computeSignature() == CleanSignature)
    return {};
  // Creating and removing a file leaves only copies of its parent directories.
  std::error_code IgnoredError;
  for (const auto &[UpperDirectory, LowerDirectory] : UpperLayers)
    for (fs::recursive_directory_iterator It(UpperDirectory, IgnoredError), End;
         It != End; It.increment(IgnoredError))
      if (!It->is_directory(IgnoredError) || LowerDirectory.empty() ||
          !fs::is_directory(LowerDirectory /
                                It->path().lexically_relative(UpperDirectory),
                            IgnoredError))
        return {true, true};
  return {.WasModified = true};
}

} // namespace

std::unique_ptr<SandboxFilesystem>
makeOverlayFilesystem(const SandboxOptions &Options,
                      const std::string &UnixSocketTable) {
  return std::make_unique<OverlayFilesystem>(Options, UnixSocketTable);
}

} // namespace fire
