// One worker's isolated environment for untrusted commands. A supervisor
// process starts each command, enforces its limits, kills its descendants and
// restores its files, even if `fire` itself is killed.
#pragma once

#include "exec/Executor.h"

namespace fire {

/// Strongest first.
enum class Confinement {
  Namespaces, ///< A private view of the files, processes and network.
  Landlock,   ///< No private view; writes and signals are restricted.
  None,
};

/// The access that a sandbox has to the host's network.
enum class HostNetwork { Denied, Client, Open };

struct SandboxOptions {
  Confinement Kind = Confinement::Namespaces;
  std::string BuildDirectory;             ///< Commands may write to it.
  std::string WorkDirectory;              ///< Private to this sandbox.
  std::vector<std::string> WritablePaths; ///< Additional; never restored.
  /// Host loopback ports and Unix socket paths that remain reachable.
  std::vector<std::string> Services;
  /// Absent for a private network.
  std::optional<HostNetwork> Network;
  /// Without namespaces, BuildDirectory is shared, so only the sandbox that has
  /// this flag may write to it.
  bool OwnsBuildDirectory = false;
  /// Kills a command on a denied network call, to detect whether it makes any.
  bool KillsOnNetworkViolation = false;
  /// With namespaces, copies BuildDirectory instead of mounting an overlay on
  /// it.
  bool CopiesBuildDirectory = false;
  bool IsInteractive = false; ///< Stays on FIRE's terminal.
  unsigned SandboxCount = 1;  ///< How many share the machine's memory.
};

class Sandbox final : public Executor {
public:
  /// Throws if the kernel does not allow Options.Kind.
  explicit Sandbox(SandboxOptions Options);
  Sandbox(const Sandbox &) = delete;
  ~Sandbox() override;

  /// If the supervisor dies, returns TerminationKind::Failed and restarts it
  /// for the next run.
  RunResult runWithChannel(RunSpec Spec, FileDescriptor Channel) override;
  void endExperiment() override;

private:
  void startSupervisor();
  void stopSupervisor();

  SandboxOptions Options;
  FileDescriptor Socket;
  int SupervisorProcessId = 0;
  bool HasPersistentProcesses = false;
};

fs::path getControlFilePath(const SandboxOptions &Options);

/// Whether commands can run without address randomisation. Docker forbids that.
bool canDisableAddressRandomization();

/// Returns the kernel's Landlock ABI version, or 0 if it is unsupported.
int getLandlockVersion();

/// Restores the build directory after the sandbox that owned it was killed.
/// \p WorkDirectory is that sandbox's SandboxOptions::WorkDirectory.
void recoverBuildDirectory(const fs::path &WorkDirectory);

/// The first argument with which `fire` starts itself as a supervisor. The
/// second is the path of its control file.
inline constexpr std::string_view SupervisorArgument = "--supervisor";
int runSupervisor();

} // namespace fire
