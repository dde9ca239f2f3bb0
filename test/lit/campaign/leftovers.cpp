// A fault that reads what was left on the stack reads the same with shortcuts
// and without, before main's first call and in any case.
// RUN: project %t %s && cd %t
// RUN: grep '^// YAML ' %s | cut -c9- > fire.yaml
// RUN: fire run && outcomes --caught > %t.fast
// RUN: fire run --no-shortcuts && outcomes --caught | diff - %t.fast
// RUN: FileCheck %s < %t.fast
// CHECK: peekFirst masked
// CHECK: peekInCase masked

// YAML build: c++ -o leftovers leftovers.cpp -lgtest
// YAML tests: ./leftovers
// YAML faults: [{return: 'peek*', model: set, value: 1}]
#include <gtest/gtest.h>

int peekFirst() { return 0; }
int peekInCase() { return 0; }

static bool isLevel() {
  volatile unsigned char Unset[16000];
  bool Level = true;
  for (int I = 0; I < 15000; ++I)
    Level &= Unset[I] == 0xaa; // NOLINT: the read is the point.
  return Level;
}

TEST(Stack, Soils) {
  volatile char Used[16000] = {};
  EXPECT_EQ(Used[0], 0);
}

TEST(Stack, Reads) { EXPECT_TRUE(!peekInCase() || isLevel()); }

int main(int Argc, char **Argv) {
  if (peekFirst() && !isLevel())
    return 1;
  testing::InitGoogleTest(&Argc, Argv);
  return RUN_ALL_TESTS();
}
