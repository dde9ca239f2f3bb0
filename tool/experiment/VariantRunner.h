// Runs mutants that cannot be enabled at run time, each from its own
// uninstrumented build.
#pragma once

#include "experiment/ExperimentRunner.h"

namespace fire {

class VariantRunner {
public:
  /// Builds the uninstrumented original and performs its golden run, excluding
  /// \p FlakyTests. Builds with the same \p Name share a directory.
  VariantRunner(const Settings &Config, std::vector<FlakyTest> FlakyTests,
                std::string Name = "variant");

  /// Builds the variant, unless it is already built, and runs suite \p Index
  /// against it. A build failure gives Outcome::Error.
  ExperimentResult runMutant(const Site &Mutant, size_t Index);

  /// Builds the variant, or the original if \p Mutant is null, and returns the
  /// sandbox options for running it.
  SandboxOptions buildVariant(const Site *Mutant);
  const TestSuite &getSuite(size_t Index) const { return Suites[Index]; }

private:
  const Settings &Config;
  std::string BuildName;
  std::vector<TestSuite> Suites;
  SandboxOptions Options;
  std::optional<const Site *> LastBuiltMutant =
      nullptr; ///< nullopt after a failed build.
};

} // namespace fire
