// RUN: each-fault %s --models mono -- -std=c++20 -fopenmp -pthread | FileCheck %s --match-full-lines
#include <atomic>
#include <cstdio>
#include <future>
#include <omp.h>
#include <thread>
#include <vector>
// Whether a thread is still at work when its starter has gone on. The starter
// says so by a flag, and the thread gives up on it after a while.
static std::atomic<bool> wentOn;
static bool overlapped;
static void *wait(void *result) {
  for (int i = 0; i < 1500 && !wentOn; ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  overlapped = wentOn;
  return result;
}
static void report(const char *name) {
  std::printf("%s ", overlapped ? "." : name);
  wentOn = false;
}
int main() {
  std::thread one(wait, nullptr);
  wentOn = true, one.join(), report("thread");
  std::vector<std::jthread> pool;
  pool.emplace_back(wait, nullptr);
  wentOn = true, pool.clear(), report("jthread");
  pthread_t id;
  void *result = nullptr;
  pthread_create(&id, nullptr, wait, &pool);
  wentOn = true, pthread_join(id, &result), report(result == &pool ? "pthread" : "lost");
  auto where = std::async(std::launch::async, std::this_thread::get_id);
  std::printf("%s ", where.get() == std::this_thread::get_id() ? "async" : ".");
  int team = 0;
  omp_set_num_threads(3);
#pragma omp parallel reduction(+ : team)
  team++;
  std::printf("team %d of %d", team, omp_get_max_threads());
}

// CHECK: dormant: . . . . team 3 of 3
// CHECK-NEXT: 23: insert one.join(); one = std::thread([] {});: thread . . . team 3 of 3
// CHECK-NEXT: 26: pool.emplace_back(wait, nullptr); -> pool.emplace_back(wait, nullptr); pool.back().join(); pool.back() = std::jthread([] {});: . jthread . . team 3 of 3
// CHECK-NEXT: 30: pthread_create(&id, nullptr, wait, &pool) -> pthread_create(&id, nullptr, (void *(*)(void *))pthread_exit, wait(&pool)): . . pthread . team 3 of 3
// CHECK-NEXT: 32: std::async(std::launch::async, std::this_thread::get_id) -> std::async(std::launch::deferred, std::this_thread::get_id): . . . async team 3 of 3
// CHECK-NEXT: 36: insert num_threads(1): . . . . team 1 of 3
// CHECK-NEXT: 38: omp_get_max_threads() -> 1: . . . . team 3 of 1
// CHECK-NOT: {{.+}}
