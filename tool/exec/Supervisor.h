// Internal interface of the supervisor, which runs in a separate,
// single-threaded process.
#pragma once

#include "exec/Sandbox.h"

#include <memory>

namespace fire {

/// The supervisor's end of its socket to `fire`.
inline constexpr int SupervisorSocket = 3;

std::pair<FileDescriptor, FileDescriptor> makeSocketPair();

/// Throws "cannot \p Action" if \p Result is negative.
int checkSyscall(long Result, const std::string &Action);

/// Reads a small file, such as one in /proc. Returns "" on failure.
std::string readFileOrEmpty(const std::string &Path);
bool tryWriteFile(const std::string &Path, std::string_view Text);

uint64_t getPhysicalMemoryBytes();

/// Call only in a private IPC namespace.
void removeSystemVObjects();
/// Removes the POSIX message queue of the same name as each file in \p
/// Directory.
void removeMessageQueues(const fs::path &Directory);

/// The files that commands may change.
class SandboxFilesystem {
public:
  struct ChangeSummary {
    bool HasLeftoverFiles = false;
    bool WasModified = false; ///< Set even if a new file was removed again.
  };

  virtual ~SandboxFilesystem() = default;
  /// Restores all files to their state after the build.
  virtual void restoreFiles() = 0;
  /// Returns a path to execute \p Program by, so that /proc/self/exe stays
  /// valid after restoreFiles(), as a fork server requires.
  virtual fs::path getStablePath(const fs::path &Program) { return Program; }
  virtual ChangeSummary detectChanges() = 0;
  virtual uint64_t getUsedBytes() = 0;
  virtual bool isFull() = 0;

  fs::path TemporaryDirectory; ///< For TMPDIR.
  /// Where runtime/privatetmp puts new files of /tmp and /dev/shm; empty if the
  /// sandbox has its own.
  fs::path SharedFileDirectory;
  fs::path ControlFilePath; ///< For FIRE_CONTROL.
};

/// Enters new namespaces and forks. Returns in the child, which is PID 1. The
/// parent exits when the child does.
void enterNamespaces(const SandboxOptions &Options);

/// Makes all mounts read-only, and mounts tmpfs overlays on the directories
/// that commands may modify. \p UnixSocketTable is the host's /proc/net/unix.
std::unique_ptr<SandboxFilesystem>
makeOverlayFilesystem(const SandboxOptions &Options,
                      const std::string &UnixSocketTable);

/// Uses the real build directory, and restores it from a copy.
std::unique_ptr<SandboxFilesystem>
makeCopyFilesystem(const SandboxOptions &Options);

/// Forwards ports of the private loopback to the same ports on the host.
class PortForwarder {
public:
  /// Must be constructed in the host's network namespace.
  explicit PortForwarder(const SandboxOptions &Options);
  /// Must be called in the private network namespace.
  void openListeners();

private:
  std::vector<uint16_t> Ports;
  FileDescriptor ControlSocket;
};

/// The restrictions that are applied to a command just before exec.
class ProcessRestrictions {
public:
  ProcessRestrictions(const SandboxOptions &Options,
                      const SandboxFilesystem &Filesystem);
  /// Returns false, with errno set, on failure.
  bool applyToProcess() const;

private:
  const SandboxOptions &Options;
  FileDescriptor Ruleset;
};

/// Records which files below a directory are opened or modified.
class OpenTracer {
public:
  explicit OpenTracer(const fs::path &Directory);
  /// Sets OpenedFiles and ChangedFiles from the events since the last call.
  void collectEvents(RunResult &Result);

private:
  FileDescriptor InotifyDescriptor;
  std::vector<std::string> WatchedDirectories; ///< By watch descriptor.
};

/// The file that FIRE_CONTROL names. It is never mapped, because the program
/// may truncate it.
class ControlFile {
public:
  explicit ControlFile(const fs::path &Path);
  void writeControlBlock(const RunSpec &Spec);
  /// The hits of all faults so far.
  uint64_t countHits() const;
  void readResults(const RunSpec &Spec, RunResult &Result);

private:
  fs::path Path;
  FileDescriptor File;
};

} // namespace fire
