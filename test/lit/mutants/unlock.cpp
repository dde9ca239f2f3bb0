// RUN: each-fault %s --models unlock -- -std=c++17 -fopenmp -pthread | FileCheck %s --match-full-lines
#include <atomic>
#include <cstdio>
#include <mutex>
#include <thread>
static std::mutex mutex;
static pthread_mutex_t bare = PTHREAD_MUTEX_INITIALIZER;
// fire: skip-begin
static void report(const char *name) {
  std::thread([&] {
    bool first = mutex.try_lock(), second = !pthread_mutex_trylock(&bare);
    std::printf("%s ", first && second ? name : ".");
    if (first) mutex.unlock();
    if (second) pthread_mutex_unlock(&bare);
  }).join();
}
// fire: skip-end
static void guarded() {
  std::lock_guard<std::mutex> hold(mutex);
  report("guard");
}
int main() {
  guarded();
  mutex.lock();
  report("mutex");
  mutex.unlock();
  pthread_mutex_lock(&bare);
  report("pthread");
  pthread_mutex_unlock(&bare);
  std::atomic<int> inside = 0, met = 0;
#pragma omp parallel num_threads(2)
  {
#pragma omp critical
    {
      ++inside;
      for (int i = 0; i < 500 && inside < 2 && !met; ++i)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      met |= inside == 2;
      --inside;
    }
  }
  std::printf("%s", met ? "critical" : ".");
}

// CHECK: dormant: . . . .
// CHECK-NEXT: 19: std::lock_guard<std::mutex> hold(mutex); -> (nothing): guard . . .
// CHECK-NEXT: 24: mutex.lock(); report("mutex"); mutex.unlock() -> ; report("mutex");: . mutex . .
// CHECK-NEXT: 27: pthread_mutex_lock(&bare); report("pthread"); pthread_mutex_unlock(&bare) -> ; report("pthread");: . . pthread .
// CHECK-NEXT: 33: #pragma omp critical -> (nothing): . . . critical
// CHECK-NOT: {{.+}}
