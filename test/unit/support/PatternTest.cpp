#include "support/Pattern.h"
#include "support/Error.h"

#include <gtest/gtest.h>
#include <random>
#include <regex.h>

namespace fire {
namespace {

using StringList = std::vector<std::string>;

TEST(Pattern, MatchesCMakeRegexSemantics) {
  EXPECT_TRUE(Pattern::fromCMake("a{2}").hasMatch("a{2}"));
  EXPECT_TRUE(Pattern::fromCMake("\\[  SKIPPED \\]").hasMatch("[  SKIPPED ]"));
  EXPECT_TRUE(Pattern::fromCMake("a.*b").hasMatch("a\nb"));
  EXPECT_FALSE(Pattern::fromCMake("\\d").hasMatch("1"));
  EXPECT_FALSE(Pattern::fromCMake("^b").hasMatch("a\nb"));
}

TEST(Pattern, RejectsPatternsThatExhaustMemory) {
  for (const std::string &Text :
       StringList{"(((a{255}){255}){255}){255}", "a{,99}{1,99}",
                  std::string(20000, 'a')})
    EXPECT_THROW(Pattern{Text}, Error) << Text.substr(0, 40);
  EXPECT_TRUE(Pattern("^([0-9a-f]{2}:){5}[{(+]+\\{x{0,500}$")
                  .hasMatch("00:11:22:33:44:({"));
}

TEST(Pattern, AgreesWithPosixOnRandomPatterns) {
  const StringList Atoms = {
      "a",     "b",     "1",     ".",    "\\.",  "\\\\",  "\\w",
      "\\s",   "\\-",   "[a\\]", "[^a]", "[]a]", "[^]1]", "[[:digit:]b]",
      "[a-c]", "(a|1b)"};
  const StringList Repetitions = {"", "", "*", "+", "?", "{2}", "{,2}", "{1,}"};
  std::mt19937 Rng(1);
  for (int Iteration = 0; Iteration < 1000; ++Iteration) {
    std::string Source = Rng() % 2 ? "^" : "";
    for (size_t Count = 1 + Rng() % 3; Count > 0; --Count) {
      Source += Atoms[Rng() % Atoms.size()];
      Source += Repetitions[Rng() % Repetitions.size()];
    }
    Source += Rng() % 2 ? "$" : "";
    regex_t Reference;
    ASSERT_EQ(regcomp(&Reference, Source.c_str(), REG_EXTENDED), 0) << Source;
    Pattern Compiled(Source);
    for (int TextCount = 0; TextCount < 10; ++TextCount) {
      std::string Text(Rng() % 5, 0);
      for (char &Character : Text)
        Character = "ab1.\\] -\xe9"[Rng() % 9];
      EXPECT_EQ(Compiled.hasMatch(Text),
                regexec(&Reference, Text.c_str(), 0, nullptr, 0) == 0)
          << Source << " on " << Text;
    }
    regfree(&Reference);
  }
}

} // namespace
} // namespace fire
