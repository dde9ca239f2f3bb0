#include "exec/ExecutorPool.h"

#include "support/Parallel.h"

namespace fire {

Executor &ExecutorPool::getExecutor(size_t Index) {
  if (!Executors[Index])
    Executors[Index] = createExecutor(Index);
  return *Executors[Index];
}

void ExecutorPool::runParallel(
    size_t Count, const std::function<void(Executor &, size_t)> &Job) {
  fire::runParallel(Count, Executors.size(),
                    [&](size_t Index, size_t WorkerIndex) {
                      Executor &Worker = getExecutor(WorkerIndex);
                      Job(Worker, Index);
                      Worker.endExperiment();
                    });
}

void ExecutorPool::restoreFiles() {
  for (const std::unique_ptr<Executor> &Worker : Executors)
    if (Worker)
      Worker->runCommand({});
}

} // namespace fire
