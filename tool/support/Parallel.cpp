#include "support/Parallel.h"

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace fire {

void runParallel(size_t Count, size_t WorkerCount,
                 const std::function<void(size_t, size_t)> &Job) {
  std::atomic<size_t> NextIndex = 0;
  std::exception_ptr FirstException;
  std::once_flag ExceptionFlag;
  auto RunWorker = [&](size_t WorkerIndex) {
    try {
      for (size_t Index; (Index = NextIndex++) < Count;)
        Job(Index, WorkerIndex);
    } catch (...) {
      NextIndex = Count;
      std::call_once(ExceptionFlag,
                     [&] { FirstException = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> Threads;
    for (size_t Index = 1; Index < std::min(Count, WorkerCount); ++Index)
      Threads.emplace_back(RunWorker, Index);
    RunWorker(0);
  }
  if (FirstException)
    std::rethrow_exception(FirstException);
}

} // namespace fire
