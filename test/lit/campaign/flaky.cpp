// A flaky case or test is named and left out.
// RUN: rm -rf %t && mkdir -p %t/state && project %t/p %s && cd %t/p
// RUN: grep '^// YAML ' %s | cut -c9- > fire.yaml
// RUN: echo 'int steady() { return 1; } int shaky() { return 1; }' > lib.cpp
// RUN: export COUNTER=%t/state/counter
// RUN: fire run --jobs 1 2> %t/said | FileCheck %s
// RUN: grep 'flaky test mkdir.*failed with no fault enabled: exit status 1' %t/said
// CHECK-DAG: the flaky test Suite.Shaky is excluded
// CHECK-DAG: the flaky test {{.*}}mkdir{{.*}} is excluded
// RUN: outcomes | FileCheck %s --check-prefix OUTCOMES
// OUTCOMES-DAG: steady: {{.*}} detected: Suite.Steady
// OUTCOMES-DAG: shaky: {{.*}} not-reached

// YAML build: c++ -o flaky flaky.cpp lib.cpp -lgtest -lgtest_main
// YAML tests: [./flaky, "mkdir $COUNTER.d || ! rmdir $COUNTER.d"]
// YAML writable: [../state]
// YAML files: [lib.cpp]
// YAML faults: [{return: "*", model: set, value: 0}]
#include <fstream>
#include <gtest/gtest.h>

int steady(), shaky();

TEST(Suite, Steady) { EXPECT_EQ(steady(), 1); }
TEST(Suite, Shaky) {
  std::ofstream Counter(getenv("COUNTER"), std::ios::app | std::ios::ate);
  Counter << shaky();
  EXPECT_NE(Counter.tellp() % 3, 0);
}
TEST(Suite, Last) {}
