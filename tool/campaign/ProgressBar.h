// Draws a progress bar with the estimated remaining time on stderr, if stderr
// is a terminal.
#pragma once

#include <chrono>
#include <cstddef>

namespace fire {

class ProgressBar {
public:
  explicit ProgressBar(size_t TotalCount);
  ProgressBar(const ProgressBar &) = delete;
  ~ProgressBar();

  void recordCompletion(bool IsCaught);
  /// Sets counts that are tracked elsewhere, such as in Slurm tasks.
  void setCounts(size_t NewCompletedCount, size_t NewTotalCount,
                 size_t NewCaughtCount);

private:
  using Clock = std::chrono::steady_clock;
  void drawBar();

  size_t TotalCount, CompletedCount = 0, CaughtCount = 0;
  bool IsVisible;
  Clock::time_point StartTime = Clock::now(), LastDrawTime = StartTime;
};

} // namespace fire
