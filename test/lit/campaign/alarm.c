// A test that waits for an alarm only looks deadlocked.
// RUN: project %t %s && cd %t
// RUN: echo 'faults: [{return: answer, model: set, value: [1, 2]}]' > fire.yaml
// RUN: fire run --build 'cc -o alarm alarm.c' --tests ./alarm && outcomes | FileCheck %s
// CHECK: value 1: tests: masked
// CHECK: value 2: tests: detected
#include <sys/wait.h>
#include <unistd.h>

int answer(void) { return 0; }

int main(void) {
  if (fork() == 0) {
    ualarm(100000, 0);
    pause();
  }
  wait(NULL);
  return answer() == 2;
}
