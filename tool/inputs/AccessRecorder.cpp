#include "inputs/AccessRecorder.h"

#include "inputs/TracedCalls.h"
#include "mirror/SourceMirror.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include <fcntl.h>
#include <sys/uio.h>

namespace fire {

AccessRecorder::AccessRecorder(AccessTrace &Trace,
                               const fs::path &WorkspaceDirectory)
    : Trace(Trace), Table(Trace.Files),
      WorkspacePrefix(WorkspaceDirectory / ""),
      ResultsPrefix(WorkspaceDirectory.parent_path() / "") {}

/// fire-cc shares its log and caches among all jobs, but they carry no data of
/// the build.
bool AccessRecorder::isInternalFile(std::string_view Path) const {
  return Path.starts_with(WorkspacePrefix)
             ? Path.contains(MirrorMetadataDirectory)
             : Path.starts_with(ResultsPrefix);
}

/// Stops at the end of a page, as the next one may be unmapped.
std::string AccessRecorder::readMemory(pid_t ThreadId, uint64_t Address,
                                       size_t MaxSize) {
  constexpr size_t MinPageSize = 4096;
  std::string Bytes(std::min(MaxSize, MinPageSize - Address % MinPageSize), 0);
  iovec LocalBuffer{Bytes.data(), Bytes.size()},
      RemoteBuffer{reinterpret_cast<void *>(Address), Bytes.size()};
  if (process_vm_readv(ThreadId, &LocalBuffer, 1, &RemoteBuffer, 1, 0) >= 0)
    return Bytes;
  // After EFAULT the call itself fails, and after ESRCH it is never made.
  if (errno != EFAULT && errno != ESRCH)
    Trace.IncompleteReason =
        fmt::format("process_vm_readv failed: {}", strerror(errno));
  return {};
}

static std::string getDescriptorPath(pid_t ThreadId, int Descriptor) {
  std::error_code IgnoredError;
  return fs::read_symlink(
      Descriptor == AT_FDCWD
          ? fmt::format("/proc/{}/cwd", ThreadId)
          : fmt::format("/proc/{}/fd/{}", ThreadId, Descriptor),
      IgnoredError);
}

/// Returns an absolute path, or an empty string if the arguments are invalid.
std::string AccessRecorder::readPath(pid_t ThreadId,
                                     std::span<const uint64_t> Arguments,
                                     int PathIndex, bool HasDirectory) {
  std::string Path;
  while (!Path.contains('\0')) {
    std::string Chunk =
        readMemory(ThreadId, Arguments[PathIndex] + Path.size(), 256);
    if (Chunk.empty() || Path.size() > PATH_MAX)
      return {};
    Path += Chunk;
  }
  Path.resize(Path.find('\0'));
  if (Path.empty() || Path.starts_with('/'))
    return Path;
  std::string Directory = getDescriptorPath(
      ThreadId, HasDirectory ? int(Arguments[PathIndex - 1]) : AT_FDCWD);
  return Directory.starts_with('/') ? Directory + '/' + Path : "";
}

void AccessRecorder::addFlags(const std::string &Path, uint32_t Flags) {
  if (std::optional<uint32_t> Index = Table.resolvePath(Path))
    Trace.Files[*Index].Flags |= Flags;
}

void AccessRecorder::recordRead(const TraceeState &Tracee,
                                const std::string &Path) {
  std::optional<uint32_t> Index = Table.resolvePath(Path);
  if (!Index)
    return;
  TracedFile &File = Trace.Files[*Index];
  if (!File.hasAnyFlag(WasReplaced))
    File.Flags |= WasRead;
  if (File.hasAnyFlag(IsStaleOutput))
    File.Flags |= WasReadWhileStale;
  if (Tracee.Role == ProgramRole::Scheduler)
    File.Flags |= WasReadByScheduler;
  if (Tracee.Role == ProgramRole::CMake)
    File.Flags |= WasReadByCMake;
  if (Tracee.Role == ProgramRole::Compiler)
    File.Flags |= Tracee.IsIntercepted ? WasCompiled : WasCompiledUnintercepted;
  if (!Tracee.JobIndex || Tracee.Role == ProgramRole::Scheduler)
    File.Flags |= WasReadOutsideJobs;
  else if (!isInternalFile(File.Path) &&
           (File.hasAnyFlag(WasWritten) ||
            (File.hasAnyFlag(ExistedAtFirstAccess) &&
             File.Path.starts_with(WorkspacePrefix))))
    Trace.Jobs[*Tracee.JobIndex].Reads.push_back(*Index);
}

void AccessRecorder::recordWrite(const TraceeState &Tracee,
                                 const std::string &Path, bool FollowsLink) {
  std::optional<uint32_t> Index = Table.resolvePath(Path, FollowsLink);
  if (!Index)
    return;
  TracedFile &File = Trace.Files[*Index];
  File.Flags |= WasWritten | WasReplaced;
  File.Flags &= ~(IsStaleOutput | WasReadWhileStale);
  if (Tracee.JobIndex && Tracee.Role != ProgramRole::Scheduler &&
      !isInternalFile(File.Path))
    Trace.Jobs[*Tracee.JobIndex].Writes.push_back(*Index);
}

void AccessRecorder::recordOpen(const TraceeState &Tracee,
                                const std::string &Path, uint64_t OpenFlags) {
  if (OpenFlags & (O_DIRECTORY | O_PATH))
    return addFlags(Path, WasLookedUpByTool);
  // An append or an update in place depends on the previous contents.
  if (!(OpenFlags & O_TRUNC))
    recordRead(Tracee, Path);
  if ((OpenFlags & O_ACCMODE) != O_RDONLY || (OpenFlags & O_CREAT))
    recordWrite(Tracee, Path, true);
}

void AccessRecorder::recordRename(const TraceeState &Tracee,
                                  const std::string &Source,
                                  const std::string &Destination) {
  std::error_code IgnoredError;
  fs::file_status Status = fs::symlink_status(Source, IgnoredError);
  std::optional<uint32_t> SourceIndex = Table.resolvePath(Source, false);
  if (SourceIndex && fs::is_directory(Status)) {
    std::string Prefix = Trace.Files[*SourceIndex].Path + '/';
    std::vector<std::string> Names;
    for (const TracedFile &File : Trace.Files)
      if (File.hasAnyFlag(WasWritten) && File.Path.starts_with(Prefix))
        Names.push_back(File.Path.substr(Prefix.size()));
    for (const std::string &Name : Names) {
      recordRead(Tracee, Prefix + Name);
      recordWrite(Tracee, Destination + '/' + Name, false);
    }
  } else {
    recordRead(Tracee, Source);
    recordWrite(Tracee, Destination, false);
  }
  if (!fs::is_regular_file(Status))
    Table.clearPathCache();
}

void AccessRecorder::recordCall(pid_t ThreadId, const TraceeState &Tracee,
                                uint64_t Number,
                                std::span<const uint64_t, 6> Arguments) {
  const TracedCall *Call =
      std::ranges::find(TracedCalls, int(Number), &TracedCall::Number);
  if (Call == std::end(TracedCalls) || Call->Operation == OperationPtrace) {
    Trace.UsesPtrace = true;
    return;
  }
  bool IsBuildTool = Tracee.Role == ProgramRole::Scheduler ||
                     Tracee.Role == ProgramRole::CMake;
  std::string Path =
      Call->Operation == OperationList
          ? getDescriptorPath(ThreadId, int(Arguments[0]))
          : readPath(ThreadId, Arguments, Call->PathIndex, Call->HasDirectory);
  if (!Path.starts_with('/'))
    return;
  uint64_t OpenFlags = Arguments[Call->PathIndex + 1];
  switch (Call->Operation) {
  case OperationLookup:
    return addFlags(Path, IsBuildTool ? WasLookedUpByTool : WasLookedUp);
  case OperationList:
    // `cmake -E` and `cmake -P`, which run as jobs, copy whole directories.
    return addFlags(Path, Tracee.Role == ProgramRole::Scheduler ||
                                  (IsBuildTool && !Tracee.JobIndex)
                              ? WasGlobbed
                              : WasListed);
  case OperationOpenStruct:
    readMemory(ThreadId, OpenFlags, sizeof OpenFlags)
        .copy(reinterpret_cast<char *>(&OpenFlags), sizeof OpenFlags);
    [[fallthrough]];
  case OperationOpen:
    return recordOpen(Tracee, Path, OpenFlags);
  case OperationCreate:
    return recordOpen(Tracee, Path, O_WRONLY | O_TRUNC);
  case OperationModify:
    return recordOpen(Tracee, Path, O_WRONLY);
  case OperationRemove:
    // A removal produces no data, so it is not an output of the job.
    return recordWrite({}, Path, false);
  case OperationSymlink:
    recordWrite(Tracee, Path, false);
    return Table.clearPathCache();
  case OperationLink:
  case OperationRename:
    if (std::string Destination = readPath(
            ThreadId, Arguments, 2 * Call->PathIndex + 1, Call->HasDirectory);
        !Destination.empty())
      recordRename(Tracee, Path, Destination);
    return;
  default:
    return recordRead(Tracee, Path);
  }
}

} // namespace fire
