// Traces a tree of processes with ptrace, and records their file accesses.
// A seccomp filter stops them only at the calls of TracedCalls.h. Seccomp's
// user notification is not used: a signal would make those calls fail with
// EINTR.
#pragma once

#include "inputs/AccessRecorder.h"
#include "support/Process.h"

namespace fire {

/// Changes a command so that it can be traced by the thread that starts it.
void prepareForTracing(std::vector<std::string> &Arguments,
                       std::vector<std::string> &Environment);

class AccessTracer {
public:
  /// Appends to \p Trace.
  AccessTracer(AccessTrace &Trace, const fs::path &WorkspaceDirectory);

  /// Registers a child whose command went through prepareForTracing.
  void addProcess(pid_t ProcessId);
  /// Call with each result of waitpid with __WALL. Resumes a stopped thread.
  void handleWaitStatus(pid_t ThreadId, int Status);
  /// Kills the tracees, which cannot run without their tracer.
  void killTracees() const;
  bool hasTracees() const { return !Tracees.empty(); }

private:
  struct Tracee : TraceeState {
    bool IsAttached = false; ///< Its initial SIGSTOP has been consumed.
    bool IsKnown = false;    ///< Its creation has been reported.
    bool IsRoot = false;
  };

  void startJob(Tracee &State);
  void handleCreation(pid_t ParentId, bool IsThread);
  void handleExec(pid_t ProcessId);
  void handleCall(pid_t ThreadId);
  void handleExit(pid_t ThreadId, int Status);

  AccessTrace &Trace;
  AccessRecorder Recorder;
  std::unordered_map<pid_t, Tracee> Tracees;
  bool HasRootMadeCall = false;
};

/// Like runProcess, and appends the accesses to \p Trace. Kills any descendant
/// that outlives the process.
ProcessResult runTracedProcess(ProcessSpec Spec, AccessTrace &Trace,
                               const fs::path &WorkspaceDirectory);

} // namespace fire
