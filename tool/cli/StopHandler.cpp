#include "cli/StopHandler.h"

#include <csignal>
#include <initializer_list>

namespace fire {

const std::atomic<bool> &installStopHandler() {
  static std::atomic<bool> StopRequested;
  struct sigaction Action{};
  Action.sa_handler = [](int) { StopRequested = true; };
  Action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (int Signal : {SIGINT, SIGTERM})
    sigaction(Signal, &Action, nullptr);
  return StopRequested;
}

} // namespace fire
