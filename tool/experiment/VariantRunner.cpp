#include "experiment/VariantRunner.h"

#include "golden/SandboxPool.h"

namespace fire {

VariantRunner::VariantRunner(const Settings &Config,
                             std::vector<FlakyTest> FlakyTests,
                             std::string Name)
    : Config(Config), BuildName(std::move(Name)) {
  BuildResult OriginalBuild =
      buildUninstrumented(Config.Build, nullptr, BuildName);
  Suites = findTestSuites(Config, OriginalBuild);
  SandboxPool Pool(Config, OriginalBuild.Layout.WorkspaceDirectory, Suites);
  for (TestSuite &Suite : Suites) {
    Suite = runGoldenPhase({Config, 0, false}, Pool, Suite, FlakyTests);
  }
  Options = Pool.releaseSandboxes();
}

SandboxOptions VariantRunner::buildVariant(const Site *Mutant) {
  if (std::exchange(LastBuiltMutant, std::nullopt) != Mutant)
    buildUninstrumented(Config.Build, Mutant, BuildName);
  LastBuiltMutant = Mutant;
  return Options;
}

ExperimentResult VariantRunner::runMutant(const Site &Mutant, size_t Index) {
  try {
    buildVariant(&Mutant);
  } catch (const BuildError &Exception) {
    // The instrumented build shows that the mutant itself compiles, so a check
    // of the build, such as a static_assert, has caught it.
    if (Mutant.IsSwitchable && !Exception.IsResourceFailure)
      return {{Outcome::Detected, "the build", "the build fails", 0, 0, "",
               Exception.what()}};
    return {
        {.Reason = "its variant does not build", .Output = Exception.what()}};
  } catch (const Error &Exception) {
    return {{.Reason = "its variant cannot be created",
             .Output = Exception.what()}};
  }
  Sandbox TestExecutor(Options);
  FaultExecution Execution(TestExecutor, Suites[Index], {});
  return Execution.finalizeResult(Execution.runAllTests());
}

} // namespace fire
