// Runs faults whose effect may show only in their use of resources.
#include "experiment/ExecutionStrategy.h"
#include "experiment/Profiler.h"

namespace fire {
namespace {

class ProfileStrategy final : public ExecutionStrategy {
public:
  ProfileStrategy(const ExperimentContext &Context,
                  std::function<void(const Control &)> ReportControl)
      : Context(Context), ReportControl(std::move(ReportControl)) {}

  void runBatch(std::span<const ExperimentTask> Tasks,
                const ResultCallback &Report) override {
    SandboxOptions SwitchableOptions = Context.Pool.releaseSandboxes();
    if (!FaultProfiler)
      FaultProfiler.emplace(Context.Golden.Config, Context.Suites,
                            SwitchableOptions, Context.Variants,
                            Context.FlakyTests);
    for (const ExperimentTask &Task : Tasks)
      if (auto ControlResult =
              FaultProfiler->runControl(*Task.TargetFault, Task.SuiteIndex))
        ReportControl(*ControlResult);
    for (const ExperimentTask &Task : Tasks)
      Report(Task, FaultProfiler->profileFault(
                       *Task.TargetFault, Task.SuiteIndex,
                       Task.InitialVerdict ? *Task.InitialVerdict : Verdict()));
  }

private:
  ExperimentContext Context;
  std::function<void(const Control &)> ReportControl;
  std::optional<Profiler> FaultProfiler;
};

} // namespace

std::unique_ptr<ExecutionStrategy>
makeProfileStrategy(const ExperimentContext &Context,
                    std::function<void(const Control &)> ReportControl) {
  return std::make_unique<ProfileStrategy>(Context, std::move(ReportControl));
}

} // namespace fire
