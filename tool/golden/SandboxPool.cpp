#include "golden/SandboxPool.h"

#include "oracle/ExitOracle.h"

#include <fmt/format.h>

namespace fire {

static constexpr const char *SandboxDirectoryName = "sandboxes";

void recoverSandboxes(const fs::path &ResultsDirectory) {
  std::error_code ErrorCode;
  for (const fs::path &WorkDirectory : fs::directory_iterator(
           ResultsDirectory / SandboxDirectoryName, ErrorCode))
    recoverBuildDirectory(WorkDirectory);
}

bool usesNamespaces(const Settings &Config,
                    const fs::path &WorkspaceDirectory) {
  if (Config.Sandbox)
    return Config.Sandbox == Confinement::Namespaces;
  try {
    Sandbox Probe({.BuildDirectory = WorkspaceDirectory,
                   .WorkDirectory = Config.Build.ResultsDirectory /
                                    SandboxDirectoryName / "0"});
    return true;
  } catch (const Error &) {
    return false;
  }
}

static std::string formatIsolationWarning(const SandboxOptions &Options,
                                          const std::string &Cause) {
  if (Options.Kind == Confinement::None)
    return "no sandbox: an experiment can change any of your files, signal "
           "your processes and use the network";
  if (Options.Kind == Confinement::Namespaces)
    return "";
  std::vector<std::string> AllowedActions{
      "change the modes and times of your files", "connect to local sockets"};
  if (getLandlockVersion() < 3)
    AllowedActions.emplace_back("truncate your files");
  if (getLandlockVersion() < 6)
    AllowedActions.emplace_back("signal your processes");
  if (Options.Network == HostNetwork::Open)
    AllowedActions.emplace_back("use the network");
  return fmt::format("no namespaces{}: Landlock confines writes, but an "
                     "experiment can still {}",
                     Cause, fmt::join(AllowedActions, ", "));
}

SandboxPool::SandboxPool(const Settings &Config,
                         const fs::path &WorkspaceDirectory,
                         const std::vector<TestSuite> &Suites)
    : ExecutorPool(Config.Build.JobCount),
      Options{.Kind = Config.Sandbox.value_or(Confinement::Namespaces),
              .BuildDirectory = WorkspaceDirectory,
              .WorkDirectory =
                  Config.Build.ResultsDirectory / SandboxDirectoryName,
              .WritablePaths = Config.WritablePaths,
              .Services = Config.Services,
              .SandboxCount = Config.Build.JobCount} {
  std::string Cause;
  if (!Config.Sandbox) {
    try {
      getExecutor(0);
    } catch (const Error &Exception) {
      if (!getLandlockVersion())
        throwError(
            "{}\nLandlock is also unavailable, so a faulty program could "
            "modify your files. To run without isolation, pass --sandbox none",
            Exception.what());
      Options.Kind = Confinement::Landlock;
      Cause = fmt::format(" ({})", Exception.what());
    }
  }
  if (Options.Kind != Confinement::Namespaces || Config.AllowsNetwork)
    configureSharedResources(Config, Suites);
  bool HasSharedResources = !Config.WritablePaths.empty() ||
                            !Config.Services.empty() || Config.AllowsNetwork;
  for (const TestSuite &Suite : Suites)
    for (const SuiteTest &Test : Suite.Tests)
      if (HasSharedResources && Test.Spec->LocksResources)
        Executors.resize(Options.SandboxCount = 1);
  std::vector<std::string> Warnings{formatIsolationWarning(Options, Cause)};
  if (Executors.size() < Config.Build.JobCount)
    Warnings.emplace_back(
        "experiments run serially because they would share files or ports");
  if (!canDisableAddressRandomization())
    Warnings.emplace_back("address randomisation cannot be disabled, so the "
                          "verdict on an invalid pointer can vary");
  std::erase(Warnings, "");
  IsolationWarning = fmt::format("{}", fmt::join(Warnings, "; "));
}

void SandboxPool::configureSharedResources(
    const Settings &Config, const std::vector<TestSuite> &Suites) {
  Executors[0].reset();
  bool NeedsNetwork = Config.AllowsNetwork || !Config.Services.empty();
  Options.Network = NeedsNetwork ? HostNetwork::Client : HostNetwork::Denied;
  Options.OwnsBuildDirectory = Options.Kind != Confinement::Namespaces;
  bool AllPass = false, WritesSharedFiles = Options.OwnsBuildDirectory &&
                                            !Config.WritablePaths.empty();
  if (Options.Kind != Confinement::None) {
    Options.KillsOnNetworkViolation = AllPass = true;
    for (const TestSuite &Suite : Suites) {
      for (size_t I = 0; I < Suite.Tests.size() && AllPass; ++I) {
        RunSpec Spec = Suite.makeRunSpec(I);
        Spec.IsContinuation = I > 0;
        RunResult Run = getExecutor(0).runCommand(Spec);
        AllPass =
            classifyTermination(Suite.Tests[I], Run).Result == Outcome::Masked;
        WritesSharedFiles |= Run.ModifiedBuildDirectory;
      }
    }
    Options.KillsOnNetworkViolation = false;
    Executors[0].reset();
  }
  if (!AllPass)
    Options.Network = HostNetwork::Open;
  if (!AllPass || WritesSharedFiles)
    Executors.resize(Options.SandboxCount = 1);
  else
    Options.OwnsBuildDirectory = false;
}

std::unique_ptr<Executor> SandboxPool::createExecutor(size_t Index) {
  SandboxOptions InstanceOptions = Options;
  InstanceOptions.WorkDirectory += "/" + std::to_string(Index);
  return std::make_unique<Sandbox>(InstanceOptions);
}

bool SandboxPool::tryFallBack() {
  if (Options.Kind != Confinement::Namespaces ||
      std::exchange(Options.CopiesBuildDirectory, true))
    return false;
  releaseSandboxes();
  return true;
}

SandboxOptions SandboxPool::releaseSandboxes() {
  for (std::unique_ptr<Executor> &Worker : Executors)
    Worker.reset();
  SandboxOptions InstanceOptions = Options;
  InstanceOptions.WorkDirectory += "/0";
  return InstanceOptions;
}

} // namespace fire
