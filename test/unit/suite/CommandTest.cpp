#include "suite/TestSuite.h"

#include <gtest/gtest.h>

namespace fire {
namespace {

using StringList = std::vector<std::string>;

TEST(Command, SplitsSimpleCommandsWithoutShell) {
  std::vector<fire::TestSpec> Steps =
      splitCommand("A=1 ./x '' \"b c\" && cd / && ./y", "/tmp");
  ASSERT_EQ(Steps.size(), 2U);
  EXPECT_EQ(Steps[0].Arguments, (StringList{"./x", "", "b c"}));
  EXPECT_EQ(Steps[0].Environment, StringList{"A=1"});
  EXPECT_EQ(Steps[1].Directory, "/");
  for (const char *Command : {"./x | ./y", "./x $A", "./x *.c", "./x \"$A\"",
                              "export A=1 && ./x", "./x; ./y", "./x &&"})
    EXPECT_TRUE(splitCommand(Command, "/")[0].UsesShell) << Command;
}

} // namespace
} // namespace fire
