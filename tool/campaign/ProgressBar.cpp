#include "campaign/ProgressBar.h"

#include "support/Terminal.h"

#include <fmt/core.h>

using namespace std::chrono_literals;

namespace fire {

ProgressBar::ProgressBar(size_t TotalCount)
    : TotalCount(TotalCount), IsVisible(TotalCount && isTerminal(stderr)) {
  drawBar();
}

ProgressBar::~ProgressBar() {
  if (IsVisible)
    showProgress("");
}

void ProgressBar::recordCompletion(bool IsCaught) {
  ++CompletedCount;
  CaughtCount += IsCaught;
  if (CompletedCount == TotalCount || Clock::now() - LastDrawTime > 100ms)
    drawBar();
}

void ProgressBar::setCounts(size_t NewCompletedCount, size_t NewTotalCount,
                            size_t NewCaughtCount) {
  CompletedCount = NewCompletedCount;
  TotalCount = std::max<size_t>(NewTotalCount, 1);
  CaughtCount = NewCaughtCount;
  drawBar();
}

void ProgressBar::drawBar() {
  constexpr size_t Width = 24;
  if (!IsVisible)
    return;
  LastDrawTime = Clock::now();
  std::string Bar(Width * CompletedCount / TotalCount, '#'), RemainingText;
  if (CompletedCount) {
    auto Seconds =
        long(std::chrono::duration<double>(LastDrawTime - StartTime).count() *
             double(TotalCount - CompletedCount) / double(CompletedCount));
    RemainingText =
        Seconds < 3600
            ? fmt::format(", {}:{:02} left", Seconds / 60, Seconds % 60)
            : fmt::format(", {} h {} min left", Seconds / 3600,
                          Seconds / 60 % 60);
  }
  showProgress(fmt::format("[{:-<{}}] {}/{}, {} caught{}", Bar, Width,
                           CompletedCount, TotalCount, CaughtCount,
                           RemainingText));
}

} // namespace fire
