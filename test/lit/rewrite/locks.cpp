// Clang's thread-safety analysis is not offended by mutants that drop a lock or an unlock.
// RUN: project %t %s && cd %t && fire-rewrite --out out locks.cpp
// RUN: clang++ -Wthread-safety -Werror -fsyntax-only locks.cpp
// RUN: clang++ -Wthread-safety -Werror -fsyntax-only $(pkg-config --cflags fire-runtime) out/locks.cpp
#include <cstdio>

#define ANNOTATED(What) __attribute__((What))

struct ANNOTATED(capability("mutex")) Latch {
  void lock() ANNOTATED(acquire_capability()) ANNOTATED(no_thread_safety_analysis) { ++Depth; }
  void unlock() ANNOTATED(release_capability()) ANNOTATED(no_thread_safety_analysis) { --Depth; }
  int Depth = 0;
};

class Ledger {
public:
  int post(int Amount) {
    Gate.lock();
    static int Posted;
    Total += Amount + Posted++;
    pause();
    int Now = Total + Gate.Depth;
    Gate.unlock();
    return Now;
  }

private:
  void pause() ANNOTATED(requires_capability(Gate)) {
    if (Total <= 20)
      return;
    Gate.unlock();
    std::puts("flushed");
    Gate.lock();
  }

  Latch Gate;
  int Total ANNOTATED(guarded_by(Gate)) = 0;
};
