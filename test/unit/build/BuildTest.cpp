#include "build/IncludeGraph.h"
#include "build/SiteBisection.h"
#include "build/SourceSelection.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include <unistd.h>

using namespace fire;
using NameSet = std::set<std::string>;

static NameSet selectFromFiles(const std::map<std::string, std::string> &Files,
                               const std::vector<std::string> &Globs = {},
                               const std::vector<LinkTarget> &Targets = {}) {
  fs::path Root = testing::TempDir() + "choose" + std::to_string(getpid());
  NameSet AllNames;
  for (const auto &[Name, Text] : Files) {
    fs::create_directories((Root / Name).parent_path());
    writeFile(Root / Name, Text);
    AllNames.insert(Name);
  }
  std::shared_ptr<void> Cleanup(nullptr, [&](void *) { fs::remove_all(Root); });
  return selectFiles({Root, Globs, {}, Targets}, AllNames).Files;
}

static const std::string MainSource = "int main() {}";

TEST(SourceSelection, ExcludesTestsAndThirdPartyCode) {
  EXPECT_EQ(selectFromFiles({{"xml.cpp", "#include \"hit_test.h\""},
                             {"hit_test.h", ""},
                             {"hit_test.cpp", ""},
                             {"contest.c", MainSource},
                             {"check.c", ""},
                             {"xmltest.cpp", MainSource},
                             {"db/foo_test.cc", "#include \"testutil.h\""},
                             {"db/testutil.h", ""},
                             {"HashTests.cpp", ""},
                             {"cases.cpp", "# include <gtest/gtest.h>"},
                             {"Tests/a.c", ""},
                             {"src/third-party/z.c", ""}}),
            NameSet({"xml.cpp", "hit_test.h", "hit_test.cpp", "contest.c",
                     "check.c"}));
}

TEST(SourceSelection, IncludesTestsWhenNoOtherFileMatches) {
  EXPECT_EQ(selectFromFiles({{"test.c", MainSource}, {"vendor/z.c", ""}}),
            NameSet({"test.c"}));
  std::map<std::string, std::string> Files{
      {"db/a.c", ""}, {"db/a_test.c", ""}, {"b.c", ""}};
  for (const char *Glob : {"db/*", "./db/", "db", "db/**/*.c"})
    EXPECT_EQ(selectFromFiles(Files, {Glob}), NameSet({"db/a.c"})) << Glob;
  EXPECT_EQ(selectFromFiles(Files, {"*_test.c", "b.c"}),
            NameSet({"db/a_test.c", "b.c"}));
  EXPECT_THROW(selectFromFiles(Files, {"db/b.c"}), Error);
}

TEST(SourceSelection, IncludesDirectoryWithTestNameAndNoEntryPoint) {
  EXPECT_EQ(selectFromFiles({{"src/regression/linear.c", ""},
                             {"regression/main.c", MainSource},
                             {"regression/cases.c", ""},
                             {"examples/macro_main.c", ""}},
                            {}, {{false, {"examples/macro_main.c"}}}),
            NameSet({"src/regression/linear.c"}));
}

TEST(SourceSelection, PrefersLinkTargetsToNames) {
  std::map<std::string, std::string> Files{
      {"src/core.c", ""},
      {"src/testing/mock.c", ""},
      {"src/testing/mock.h", ""},
      {"qa/cases.c", "#include <gtest/gtest.h>"},
      {"qa/fixtures.c", ""},
      {"app/cli.c", ""},
      {"app/cli_test.c", "#include <gtest/gtest.h>"}};
  EXPECT_EQ(selectFromFiles(Files, {},
                            {{true, {"src/core.c", "src/testing/mock.c"}},
                             {false, {"qa/cases.c", "qa/fixtures.c"}},
                             {false, {"app/cli.c", "app/cli_test.c"}}}),
            NameSet({"src/core.c", "src/testing/mock.c", "src/testing/mock.h",
                     "app/cli.c"}));
}

TEST(SourceSelection, DescribesExcludedFiles) {
  EXPECT_EQ(describeExcludedFiles(
                {"a/b.c", "a/b_test.c", "a/t/c.c", "a/t/d/e.c"}, {"a/b.c"}),
            "a/t/, a/b_test.c");
  EXPECT_EQ(
      describeExcludedFiles({"benchmarks/a.c", "db/corruption_test.cc",
                             "db/db.cc", "db/db_test.cc", "third_party/b.c"},
                            {"db/db.cc"}),
      "benchmarks/, third_party/ and 2 more");
}

TEST(Includes, ParsesAllDirectiveForms) {
  EXPECT_EQ(
      parseIncludeNames("#include<a>\r\n  # include \"b c.h\" // <d>\n"
                        "#include NAME\nint included;\n#include_next <e>"),
      std::vector<std::string>({"<a>", "\"b c.h\"", "NAME", "<e>"}));
}

TEST(SiteBisection, FindsExactlyTheFailingSites) {
  std::mt19937 Rng(1);
  for (int Round = 0; Round < 100; ++Round) {
    std::vector<Site> Sites(1 + Rng() % 100);
    SiteSet AllSites;
    for (const Site &Candidate : Sites)
      AllSites.push_back(&Candidate);
    std::set<const Site *> FailingSites;
    for (unsigned Count = 1 + Rng() % 3; Count--;)
      FailingSites.insert(AllSites[Rng() % AllSites.size()]);
    auto BuildsWithout = [&](const SiteSet &ExcludedSites) {
      return std::ranges::includes(ExcludedSites, FailingSites);
    };
    EXPECT_EQ(bisectSites(AllSites, 48, BuildsWithout),
              SiteSet(FailingSites.begin(), FailingSites.end()));
    EXPECT_TRUE(BuildsWithout(bisectSites(AllSites, 3, BuildsWithout)));
  }
}
