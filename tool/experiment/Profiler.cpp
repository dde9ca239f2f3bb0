#include "experiment/Profiler.h"

#include "detect/Report.h"
#include "support/Hash.h"

#include <algorithm>

namespace fire {

/// Additional runs would be older, so a burst of system load could be
/// misclassified as a change.
static constexpr size_t MaxCachedBaselineRuns = 30;

static bool hasVariant(const Fault &TargetFault) {
  return TargetFault.Parts.size() == 1 &&
         TargetFault.getSite().Kind == SiteKind::Code &&
         TargetFault.isPermanent();
}

bool shouldProfile(const Fault &TargetFault, const TestSuite &Suite,
                   const Verdict &InitialVerdict) {
  // A delay or a leak may only have exceeded the unrelaxed limits. An infinite
  // loop exceeds any limit.
  return TargetFault.IsProfiled && !Suite.WorkloadName.empty() &&
         (InitialVerdict.Result == Outcome::Masked ||
          InitialVerdict.Result == Outcome::Exhausted ||
          (InitialVerdict.Result == Outcome::Hang &&
           TargetFault.Model != "infinite"));
}

Profiler::Profiler(const Settings &Config, const std::vector<TestSuite> &Suites,
                   SandboxOptions SwitchableOptions,
                   std::optional<VariantRunner> &MutantBuild,
                   const std::vector<FlakyTest> &FlakyTests)
    : Config(Config), WorkloadOnlyConfig(Config), Suites(Suites),
      SwitchableOptions(std::move(SwitchableOptions)), MutantBuild(MutantBuild),
      FlakyTests(FlakyTests) {
  WorkloadOnlyConfig.TestCommands.clear();
}

ExperimentResult Profiler::compareInterleaved(ProfileRecorder &OldRecorder,
                                              ProfileRecorder &NewRecorder,
                                              Baseline &SharedBaseline,
                                              uint64_t Seed) const {
  const ProfileRules &Rules = Config.Profiling;
  // This run also warms up the new version.
  ExperimentResult Result = NewRecorder.verifyOutput();
  if (Result.FinalVerdict.Result != Outcome::Masked &&
      Result.FinalVerdict.Result != Outcome::NotReached)
    return Result;
  auto RunWithoutFault = [](const auto &Callback) {
    try {
      return Callback();
    } catch (ProfiledRunFailure &Failure) {
      Failure.RunVerdict.Result = Outcome::Error;
      Failure.RunVerdict.Reason.insert(0, "a run with no fault failed: ");
      throw;
    }
  };
  auto RunOld = [&] {
    return OldRecorder.recordProfile(SharedBaseline.Interval);
  };
  detect::Version OldVersion{[&] { return RunWithoutFault(RunOld); },
                             SharedBaseline.RecentProfiles};
  detect::Version NewVersion{
      [&] { return NewRecorder.recordProfile(SharedBaseline.Interval); }};
  try {
    if (!SharedBaseline.Interval.count())
      SharedBaseline.Interval =
          RunWithoutFault([&] { return OldRecorder.runWarmUp(); });
    detect::Verdict Detection =
        detect::compareVersions(OldVersion, NewVersion,
                                {.FalseAlarmRate = Rules.FalseAlarmRate,
                                 .Resolution = Rules.Resolution,
                                 .MaxPairs = Rules.MaxRuns,
                                 .Seed = Seed});
    Verdict &FinalVerdict = Result.FinalVerdict;
    FinalVerdict.Result =
        Detection.Explanation ? Outcome::Anomaly : Outcome::Masked;
    FinalVerdict.ProfiledRuns = Detection.RunCount;
    FinalVerdict.IsUndecided = !Detection.IsAnomaly;
    FinalVerdict.Reason =
        Detection.Explanation
            ? detect::describeDiagnosis(*Detection.Explanation)
        : FinalVerdict.IsUndecided
            ? "its profile is undecided"
            : "its resource profile does not differ from the baseline";
    FinalVerdict.TimeSeries.storeRuns(OldVersion.Profiles, NewVersion.Profiles);
    for (const monitor::Profile &Run : NewVersion.Profiles)
      FinalVerdict.Seconds += Run.getTotal(monitor::Cpu);
  } catch (const ProfiledRunFailure &Failure) {
    Result.FinalVerdict = Failure.RunVerdict;
  }
  SharedBaseline.RecentProfiles.assign(
      OldVersion.Profiles.end() -
          std::min(OldVersion.Profiles.size(), MaxCachedBaselineRuns),
      OldVersion.Profiles.end());
  return Result;
}

ExperimentResult Profiler::compareWithBaseline(const Fault &TargetFault,
                                               size_t Index, bool IsControl) {
  Baseline &SharedBaseline = Baselines[{Index, hasVariant(TargetFault)}];
  uint64_t Seed = computeStableHash(TargetFault.Id) ^ Config.Options.Seed;
  if (!hasVariant(TargetFault)) {
    // Probe overhead differs per site, so baseline runs cannot be reused.
    SharedBaseline.RecentProfiles.clear();
    Sandbox TestExecutor(SwitchableOptions);
    std::vector<FireFault> ArmedFaults = getFaultSettings(TargetFault),
                           DisarmedFaults = disarmTriggers(ArmedFaults);
    ProfileRecorder OldRecorder(Config, TestExecutor, Suites[Index],
                                DisarmedFaults),
        NewRecorder(Config, TestExecutor, Suites[Index],
                    IsControl ? DisarmedFaults : ArmedFaults);
    return compareInterleaved(OldRecorder, NewRecorder, SharedBaseline, Seed);
  }
  if (!MutantBuild)
    MutantBuild.emplace(Config, FlakyTests);
  if (!OriginalBuild)
    OriginalBuild.emplace(WorkloadOnlyConfig, FlakyTests, "control");
  SandboxOptions OldOptions = OriginalBuild->buildVariant(nullptr), NewOptions;
  OldOptions.WorkDirectory += "-control";
  try {
    NewOptions =
        MutantBuild->buildVariant(IsControl ? nullptr : &TargetFault.getSite());
  } catch (const Error &Exception) {
    return {
        {.Reason = "its variant does not build", .Output = Exception.what()}};
  }
  Sandbox OldSandbox(OldOptions), NewSandbox(NewOptions);
  ProfileRecorder OldRecorder(
      Config, OldSandbox,
      OriginalBuild->getSuite(Index - !Config.TestCommands.empty())),
      NewRecorder(Config, NewSandbox, MutantBuild->getSuite(Index));
  return compareInterleaved(OldRecorder, NewRecorder, SharedBaseline, Seed);
}

std::optional<Control> Profiler::runControl(const Fault &TargetFault,
                                            size_t Index) {
  if (Baselines.contains({Index, hasVariant(TargetFault)}))
    return {};
  return Control{Suites[Index].WorkloadName, hasVariant(TargetFault),
                 compareWithBaseline(TargetFault, Index, true).FinalVerdict};
}

ExperimentResult Profiler::profileFault(const Fault &TargetFault, size_t Index,
                                        const Verdict &InitialVerdict) {
  ExperimentResult Result = compareWithBaseline(TargetFault, Index, false);
  Verdict &FinalVerdict = Result.FinalVerdict;
  FinalVerdict.Seconds += InitialVerdict.Seconds;
  if (!FinalVerdict.Hits) {
    FinalVerdict.Hits = InitialVerdict.Hits;
    FinalVerdict.Injections = InitialVerdict.Injections;
    FinalVerdict.Injected = InitialVerdict.Injected;
  }
  return Result;
}

} // namespace fire
