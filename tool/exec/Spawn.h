// Starts a command as a child process of the supervisor.
#pragma once

#include "exec/Supervisor.h"

namespace fire {

/// What a spawned command inherits. A descriptor of -1 is not redirected.
struct SpawnOptions {
  /// By default the supervisor's streams.
  int StdoutDescriptor = -1, StderrDescriptor = -1;
  int ServerSocket = -1;
  fs::path ProgramPath; ///< Executed instead of the first argument.
  int Channel = -1;     ///< See RunSpec::HasChannel.
};

/// The file name of RunSpec::Attachment in the temporary directory.
inline constexpr const char *AttachmentName = "fire-output";

/// Sets the supervisor's process attributes that all commands inherit.
void initializeInheritedState();

/// Lets each descendant find the control file. See FireLocatorBase.
void publishControlLocator();

/// Sets the rlimits of \p ProcessId, which is 0 for the calling process.
void setKernelLimits(pid_t ProcessId, const ResourceLimits &Limits,
                     bool IsInNamespace);

/// Throws if the command cannot start.
pid_t spawnCommand(const RunSpec &Spec, unsigned ServerFlags,
                   const SpawnOptions &Options,
                   const SandboxFilesystem &Filesystem,
                   const ProcessRestrictions &Restrictions);

} // namespace fire
