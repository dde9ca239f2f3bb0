// Distinguishes `anomaly` from `masked`: interleaves runs of a fault and its
// baseline while no other experiment runs, and compares their profiles.
//
//   a mutant         its uninstrumented variant, against the original
//   any other fault  the switchable build, against the same build with a
//                    trigger that never fires
#pragma once

#include "detect/Compare.h"
#include "experiment/ProfileRecorder.h"
#include "experiment/VariantRunner.h"

#include <map>

namespace fire {

/// Returns true if \p TargetFault should be profiled against \p Suite.
/// \p InitialVerdict is the verdict of its unprofiled experiment, if it had
/// one.
bool shouldProfile(const Fault &TargetFault, const TestSuite &Suite,
                   const Verdict &InitialVerdict = {Outcome::Masked});

class Profiler {
public:
  /// \p SwitchableOptions are the sandbox options for the switchable build.
  /// \p MutantBuild is constructed when the first variant is needed.
  Profiler(const Settings &Config, const std::vector<TestSuite> &Suites,
           SandboxOptions SwitchableOptions,
           std::optional<VariantRunner> &MutantBuild,
           const std::vector<FlakyTest> &FlakyTests);

  /// Compares the baseline of \p TargetFault with itself on suite \p Index,
  /// unless a control has already run for that suite and kind of build.
  std::optional<Control> runControl(const Fault &TargetFault, size_t Index);

  /// Returns the final result. The sensor counts default to those of
  /// \p InitialVerdict.
  ExperimentResult profileFault(const Fault &TargetFault, size_t Index,
                                const Verdict &InitialVerdict);

private:
  /// State shared by all comparisons for one workload and kind of build.
  struct Baseline {
    Nanoseconds Interval{};
    std::vector<monitor::Profile>
        RecentProfiles; ///< Of the uninstrumented original.
  };

  ExperimentResult compareWithBaseline(const Fault &TargetFault, size_t Index,
                                       bool IsControl);
  ExperimentResult compareInterleaved(ProfileRecorder &OldRecorder,
                                      ProfileRecorder &NewRecorder,
                                      Baseline &SharedBaseline,
                                      uint64_t Seed) const;

  const Settings &Config;
  Settings WorkloadOnlyConfig;
  const std::vector<TestSuite> &Suites;
  SandboxOptions SwitchableOptions;
  std::optional<VariantRunner> &MutantBuild, OriginalBuild;
  const std::vector<FlakyTest> &FlakyTests;
  std::map<std::pair<size_t, bool>, Baseline> Baselines;
};

} // namespace fire
