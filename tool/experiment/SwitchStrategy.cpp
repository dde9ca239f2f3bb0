// Runs faults that the instrumented build can enable at run time.
#include "experiment/ExecutionStrategy.h"

namespace fire {
namespace {

class SwitchStrategy final : public ExecutionStrategy {
public:
  explicit SwitchStrategy(const ExperimentContext &Context)
      : Context(Context) {}

  void runBatch(std::span<const ExperimentTask> Tasks,
                const ResultCallback &Report) override {
    // Suite 0 contains the tests. Workloads are never split into programs.
    std::vector<const Fault *> TestedFaults;
    for (const ExperimentTask &Task : Tasks)
      if (Task.SuiteIndex == 0)
        TestedFaults.push_back(Task.TargetFault);
    Context.Runners[0].analyzeScripts(Context.Golden, Context.Pool,
                                      Context.ProjectBuild, TestedFaults);
    std::mutex Mutex;
    Context.Pool.runParallel(Tasks.size(), [&](Executor &TestExecutor,
                                               size_t Index) {
      const ExperimentTask &Task = Tasks[Index];
      ExperimentResult Result = Context.Runners[Task.SuiteIndex].runExperiment(
          TestExecutor, *Task.TargetFault, Task.Hint);
      std::scoped_lock Lock(Mutex);
      Report(Task, Result);
    });
  }

private:
  ExperimentContext Context;
};

} // namespace

std::unique_ptr<ExecutionStrategy>
makeSwitchStrategy(const ExperimentContext &Context) {
  return std::make_unique<SwitchStrategy>(Context);
}

} // namespace fire
