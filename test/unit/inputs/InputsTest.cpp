#include "inputs/NameSearch.h"
#include "inputs/Wildcards.h"

#include <gtest/gtest.h>

namespace fire {
namespace {

bool isGlobbed(std::string_view Script, const std::string &Name,
               bool IsDirectory = false) {
  std::vector<std::string> Globs;
  appendWildcards(Script, Globs);
  return matchesWildcards(Globs, Name, IsDirectory);
}

TEST(Wildcards, MatchesOnlyNamesThatMakeCanExpand) {
  const char *Script = "A = $(wildcard $(DIR)/*.txt local.mk)\nclean:\n\trm *";
  EXPECT_TRUE(isGlobbed(Script, "a.txt"));
  EXPECT_TRUE(isGlobbed(Script, "local.mk"));
  EXPECT_TRUE(isGlobbed(Script, "new.c"));
  EXPECT_FALSE(isGlobbed(Script, "report.html"));
  EXPECT_TRUE(isGlobbed("A = ${wildcard $(PATTERNS)}", "report.html"));
  EXPECT_TRUE(isGlobbed("A = $(wildcard $1)", "report.html"));
  EXPECT_FALSE(isGlobbed("# No wildcard here *", "report.html"));
}

TEST(Wildcards, MatchesOnlyNamesThatCMakeCanExpand) {
  const char *Script = "FILE(GLOB data RELATIVE ${X} \"${X}/*.json\")";
  EXPECT_TRUE(isGlobbed(Script, "a.json"));
  EXPECT_FALSE(isGlobbed(Script, ".a.c.swp"));
  EXPECT_FALSE(isGlobbed("file(GLOB data *.json)", "new", true));
  EXPECT_TRUE(isGlobbed("file(GLOB_RECURSE data *.json)", "new", true));
}

TEST(NameSearch, FindsWholeWords) {
  EXPECT_EQ(
      NameSearch({"TERM", "BUILD_ID", "CI_JOB"})
          .findNames({.Command = "kill -SIGTERM $BUILD_ID $CI_JOB_2"}, false),
      std::set<std::string>{"BUILD_ID"});
}

} // namespace
} // namespace fire
