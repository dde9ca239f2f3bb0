// Runs mutants that need a build of their own.
#include "experiment/ExecutionStrategy.h"
#include "support/Log.h"

namespace fire {
namespace {

class VariantStrategy final : public ExecutionStrategy {
public:
  explicit VariantStrategy(const ExperimentContext &Context)
      : Context(Context) {}

  void runBatch(std::span<const ExperimentTask> Tasks,
                const ResultCallback &Report) override {
    if (!Tasks.empty())
      logInfo("building a variant for each of {} experiments", Tasks.size());
    for (const ExperimentTask &Task : Tasks) {
      Context.Pool.releaseSandboxes();
      if (!Context.Variants)
        Context.Variants.emplace(Context.Golden.Config, Context.FlakyTests);
      Report(Task, Context.Variants->runMutant(Task.TargetFault->getSite(),
                                               Task.SuiteIndex));
    }
  }

private:
  ExperimentContext Context;
};

} // namespace

std::unique_ptr<ExecutionStrategy>
makeVariantStrategy(const ExperimentContext &Context) {
  return std::make_unique<VariantStrategy>(Context);
}

} // namespace fire
