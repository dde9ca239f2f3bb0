#include "support/Text.h"
#include "support/Units.h"
#include "support/Yaml.h"

#include <gtest/gtest.h>

#include <fcntl.h>
#include <unistd.h>

using namespace fire;
using namespace std::chrono_literals;

static Yaml parseYaml(const std::string &Text) {
  fs::path File = testing::TempDir() + std::to_string(getpid()) + ".yaml";
  writeFile(File, Text);
  FileDescriptor Input(::open(File.c_str(), O_RDONLY));
  fs::remove(File);
  return Yaml::loadFile("/proc/self/fd/" + std::to_string(Input.get()));
}

static std::string getErrorMessage(const std::function<void()> &Action) {
  try {
    Action();
  } catch (const Error &Exception) {
    std::string Message = Exception.what();
    return Message.substr(Message.find(':') + 1);
  }
  return "accepted";
}

TEST(Units, ParsesUnitsCaseInsensitively) {
  EXPECT_EQ(parseDuration("1.5 S"), 1500ms);
  EXPECT_EQ(parseDuration("0"), 0ms);
  EXPECT_EQ(parseSize("2mb"), 2U << 20);
  EXPECT_DOUBLE_EQ(parsePercent("2%"), 0.02);
  for (const char *InvalidText : {"5", "-1s", "s", "nan s", "1e30s", "1,5s"})
    EXPECT_THROW(parseDuration(InvalidText), Error) << InvalidText;
}

TEST(Text, EscapesControlCharacters) {
  EXPECT_EQ(escapeUnprintable("a\x1b[2J\xc2\x9b\tñ\n"), "a\\x1b[2J\\x9b\tñ\n");
  EXPECT_EQ(
      escapeUnprintable("\x9b\xe9 \xed\xa0\x80 \uffff \U0001f525 \xe2\x82"),
      "\\x9b\\xe9 \\xed\\xa0\\x80 \\uffff \U0001f525 \\xe2\\x82");
}

TEST(Text, QuotesShellArguments) {
  EXPECT_EQ(quoteShellArgument("a/b.c"), "a/b.c");
  EXPECT_EQ(quoteShellArgument("it's $x"), "'it'\\''s $x'");
}

TEST(Yaml, AcceptsByteOrderMarkAndCarriageReturns) {
  Yaml File = parseYaml("\xef\xbb\xbf"
                        "Rate: 12\r\n\r\nname: a b\r\n");
  EXPECT_EQ(File.requireEntry("rate").getInteger(), 12);
  EXPECT_EQ(File.requireEntry("name").getString(), "a b");
  EXPECT_EQ(parseYaml("# old\rrate: 12\r").requireEntry("rate").getInteger(),
            12);
  EXPECT_EQ(getErrorMessage([] { parseYaml("\n"); }), " the file is empty");
}

TEST(Yaml, ReportsLineAndNearestKey) {
  EXPECT_EQ(getErrorMessage(
                [] { parseYaml("a: 1\nbiuld: x").expectKeys({"a", "build"}); }),
            "2: unknown key 'biuld'; did you mean 'build'?\n"
            "  It is one of: a, build");
  EXPECT_EQ(getErrorMessage([] { parseYaml("a: 1\na: 2"); }),
            "2: duplicate key 'a'");
}

TEST(Yaml, RejectsAliasBombsAndCycles) {
  std::string AliasBomb = "k0: &k0 [x, x, x, x, x, x, x, x]\n";
  for (int I = 1; I < 12; ++I)
    AliasBomb +=
        fmt::format("k{0}: &k{0} [*k{1}, *k{1}, *k{1}, *k{1}]\n", I, I - 1);
  EXPECT_NE(getErrorMessage([&] { parseYaml(AliasBomb); }).find("aliases"),
            std::string::npos);
  EXPECT_EQ(getErrorMessage([] { parseYaml("&a [*a]"); }),
            "1: recursive alias: it refers to a value that contains it");
}

TEST(Yaml, AppliesDepthLimitToAliases) {
  auto NestInLists = [](size_t Depth, const std::string &InnerValue) {
    return std::string(Depth, '[') + InnerValue + std::string(Depth, ']');
  };
  EXPECT_EQ(getErrorMessage([&] { parseYaml(NestInLists(32, "x")); }),
            "accepted");
  EXPECT_EQ(getErrorMessage([&] { parseYaml(NestInLists(33, "x")); }),
            "1: nested deeper than 32 levels");
  EXPECT_EQ(getErrorMessage([&] {
              parseYaml("a: &a " + NestInLists(20, "x") +
                        "\nb: " + NestInLists(20, "*a"));
            }),
            "2: nested deeper than 32 levels");
}

TEST(Yaml, RejectsStrayComma) {
  for (const char *Text : {",", "[a]\n,", "- a\n,", "---\n,"})
    EXPECT_NE(getErrorMessage([&] { parseYaml(Text); }).find("not valid YAML"),
              std::string::npos)
        << Text;
}

TEST(Yaml, DistinguishesNullFromOmittedValue) {
  Yaml File = parseYaml("\xef\xbb\xbf# é\na: null\nb:\nnullable: [~]\nc:");
  EXPECT_EQ(File.requireEntry("a").Scalar, "null");
  EXPECT_EQ(File.requireEntry("b").Scalar, "");
  EXPECT_EQ(File.requireEntry("nullable").getList()[0].Scalar, "null");
  EXPECT_EQ(File.requireEntry("c").Scalar, "");
}

TEST(Yaml, ReportsNoBreakSpace) {
  EXPECT_TRUE(getErrorMessage([] {
                parseYaml("a: 1\nb:\xc2\xa0x\nc: 1");
              }).ends_with("line 2 has a no-break space"));
}

TEST(Yaml, MergesMaps) {
  Yaml File = parseYaml("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}");
  EXPECT_EQ(File.requireEntry("b").requireEntry("x").getInteger(), 1);
  EXPECT_EQ(File.requireEntry("b").requireEntry("y").getInteger(), 3);
  EXPECT_EQ(File.requireEntry("b").getEntries().size(), 2U);
}

TEST(Yaml, ParsesLeadingZeroAsDecimal) {
  EXPECT_EQ(parseYaml("010").getInteger(), 10);
  EXPECT_EQ(parseYaml("0x10").getInteger(), 16);
}

TEST(Yaml, SuggestsQuotesForGlob) {
  for (const char *Text : {"code: *", "code: *::run"})
    EXPECT_NE(getErrorMessage([&] { parseYaml(Text); }).find("quotes"),
              std::string::npos)
        << Text;
}
