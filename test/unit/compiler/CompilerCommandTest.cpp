#include "compiler/Database.h"
#include "compiler/ToolNames.h"
#include "support/Error.h"
#include "support/Text.h"

#include <gtest/gtest.h>

#include <random>

using namespace fire;
using Paths = std::vector<fs::path>;

static CompilerCommand parseCommand(const char *Line) {
  return {"/no/such", splitShellWords(Line)};
}

TEST(CompilerNames, DistinguishesCompilersFromOtherTools) {
  for (const char *Name : {"cc", "/usr/bin/x86_64-linux-gnu-g++-12",
                           "clang++-19", "/opt/bin/gcc-4.9", "c++"})
    EXPECT_TRUE(isCompiler(Name)) << Name;
  for (const char *Name : {"cc1", "cc1plus", "gcc-ar-12", "clang-format-19",
                           "ccache", "distcc", "yacc", "fire-cc", "12", ""})
    EXPECT_EQ(isCompiler(Name), false) << Name;
}

TEST(CompilerCommand, DistinguishesInputsFromOptionValues) {
  CompilerCommand Command = parseCommand(
      "cc -include p.h -MT t.c a.c -x c++ b.in -x none c.o -oprog");
  EXPECT_EQ(Command.getSources(), Paths({"/no/such/a.c", "/no/such/b.in"}));
  EXPECT_EQ(Command.getOutputs(), Paths({"/no/such/prog"}));
  EXPECT_TRUE(Command.isLink());
  EXPECT_EQ(parseCommand("cc -c d/a.c").getOutputs(), Paths({"/no/such/a.o"}));
  for (const char *Line : {"cc -v", "cc -E a.c", "cc -MM a.c", "cc -r a.o",
                           "c++ p.h -o p.h.gch", "c++ -x c++-header p"})
    EXPECT_FALSE(parseCommand(Line).isLink()) << Line;
  EXPECT_TRUE(parseCommand("cc -c conftest.c").isConfigureCheck());
}

TEST(CompilerCommand, RoundTripsArgumentsThroughQuotingAndSerialization) {
  std::mt19937 Rng(1);
  const std::string_view Alphabet = "a \n'\"\\$1\xE9";
  for (int Iteration = 0; Iteration < 300; ++Iteration) {
    CompilerCommand Command{"/a b", {}, int(Rng() % 3)};
    std::string Line;
    for (unsigned Count = 1 + Rng() % 4; Count--;) {
      std::string &Argument = Command.Args.emplace_back();
      for (unsigned Length = Rng() % 5; Length--;)
        Argument += Alphabet[Rng() % Alphabet.size()];
      Line += quoteShellArgument(Argument) + ' ';
    }
    EXPECT_EQ(splitShellWords(Line), Command.Args);
    EXPECT_EQ(parseCompilerCommands(serializeCompilerCommand(Command) +
                                    serializeCompilerCommand(Command)),
              std::vector(2, Command));
  }
}

TEST(Database, DropsLaunchersAndSplitsCommands) {
  std::vector<CompilerCommand> Commands = parseDatabase(
      "\xEF\xBB\xBF"
      R"([{"directory": "/no", "command": "ccache mycc a.c \"b c.c\" -o p"},
          {"directory": "/no", "command": "ar rc a.a a.o"}])",
      "/db");
  ASSERT_EQ(Commands.size(), 1U);
  Commands = parseDatabase(formatDatabase(Commands), "/db");
  ASSERT_EQ(Commands.size(), 2U);
  EXPECT_EQ(Commands[1].Args, splitShellWords("mycc 'b c.c' -o p -c"));
  EXPECT_THROW(parseDatabase("[{", "/db"), Error);
  EXPECT_THROW(parseDatabase("[{}]", "/db"), Error);
}
