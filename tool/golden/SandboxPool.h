// Manages a campaign's sandboxes: the strongest confinement that the machine
// supports, and as many instances as can run without sharing files or ports.
#pragma once

#include "config/Settings.h"
#include "exec/ExecutorPool.h"
#include "suite/TestSuite.h"

namespace fire {

class SandboxPool final : public ExecutorPool {
public:
  /// If \p WorkspaceDirectory or the network must be shared, runs \p Suites
  /// once to detect whether they use it.
  SandboxPool(const Settings &Config, const fs::path &WorkspaceDirectory,
              const std::vector<TestSuite> &Suites);

  /// Destroys the sandboxes and returns the options for an equivalent one.
  SandboxOptions releaseSandboxes();

  /// An overlay cannot rename a directory, nor recreate one before Linux 6.6.
  bool tryFallBack() override;

  /// Describes the isolation that is not enforced; empty for full isolation.
  const std::string &getIsolationWarning() const { return IsolationWarning; }

private:
  std::unique_ptr<Executor> createExecutor(size_t Index) override;
  void configureSharedResources(const Settings &Config,
                                const std::vector<TestSuite> &Suites);

  SandboxOptions Options;
  std::string IsolationWarning;
};

/// Returns true if sandboxes use namespaces, which leave \p WorkspaceDirectory
/// unmodified.
bool usesNamespaces(const Settings &Config, const fs::path &WorkspaceDirectory);

/// Cleans up after sandboxes that were killed. Call it before a build.
void recoverSandboxes(const fs::path &ResultsDirectory);

} // namespace fire
