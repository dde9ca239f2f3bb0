// A failed assert prints the original name of its function.
// RUN: project %t %s && cd %t && mv assert-message.cpp depth_test.cpp
// RUN: printf '#include <cassert>\nbool is_deep(int depth) { assert(depth != -1); return depth >= 4; }\n' > depth.cpp
// RUN: fire run --models relational --build 'c++ *.cpp -lgtest_main -lgtest -o unit' --tests ./unit
// RUN: outcomes | grep -c 'depth >= 4.*masked' | grep -x 2
#include <gtest/gtest.h>

bool is_deep(int depth);

TEST(Depth, RejectsNegative) {
  is_deep(4);
  EXPECT_DEATH(is_deep(-1), "bool is_deep\\(int\\)");
}
