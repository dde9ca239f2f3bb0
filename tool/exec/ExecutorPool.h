// Distributes jobs over executors, which it creates on first use.
#pragma once

#include "exec/Executor.h"

#include <functional>
#include <memory>

namespace fire {

class ExecutorPool {
public:
  explicit ExecutorPool(size_t Size) : Executors(Size) {}
  virtual ~ExecutorPool() = default;

  /// Calls \p Job for each index below \p Count, in ascending order, each as
  /// one experiment. After an exception it starts no further call, and rethrows
  /// it.
  void runParallel(size_t Count,
                   const std::function<void(Executor &, size_t)> &Job);
  /// Undoes the last run's changes to files that executors share with FIRE.
  void restoreFiles();
  /// Switches to slower executors that restrict commands less. Returns false if
  /// there are none.
  virtual bool tryFallBack() { return false; }

protected:
  virtual std::unique_ptr<Executor> createExecutor(size_t Index) = 0;
  Executor &getExecutor(size_t Index);

  std::vector<std::unique_ptr<Executor>> Executors;
};

} // namespace fire
