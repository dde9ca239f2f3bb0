#include "suite/GoogleTest.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace fire {
namespace {

/// The line prefix that GoogleTest prints when a case starts.
constexpr std::string_view CaseMarker = "[ RUN      ] ";

std::string_view getLineSuffix(std::string_view Text, size_t Offset) {
  return Text.substr(Offset, Text.find('\n', Offset) - Offset);
}

class GoogleTest final : public TestFramework {
  std::vector<std::string> getListArguments(std::string_view) const override {
    return {};
  }

  std::string makeFilter(std::span<const std::string> Names) const override {
    return fmt::format("--gtest_filter={}", fmt::join(Names, ":"));
  }

  std::string findFailedCase(std::string_view Output,
                             std::span<const TestCase>) const override {
    for (size_t Offset = Output.find(CaseMarker); Offset != Output.npos;) {
      std::string Name(getLineSuffix(Output, Offset + CaseMarker.size()));
      size_t NextOffset = Output.find(CaseMarker, Offset + 1);
      std::string_view CaseOutput = Output.substr(Offset, NextOffset - Offset);
      if (CaseOutput.find("[       OK ] " + Name) == CaseOutput.npos &&
          CaseOutput.find("[  SKIPPED ] " + Name) == CaseOutput.npos)
        return Name;
      Offset = NextOffset;
    }
    return "";
  }

  size_t countExecutedCases(std::string_view Output) const override {
    return countCases(Output);
  }

  bool marksCases() const override { return true; }
};

} // namespace

const TestFramework &getGoogleTest() {
  static const GoogleTest Instance;
  return Instance;
}

bool isGoogleTestOutput(std::string_view Output) {
  // cmocka, which has no filter option, prints the same lines but has no " from
  // " in this one.
  size_t Offset = Output.find("[==========] Running ");
  return Offset != Output.npos &&
         getLineSuffix(Output, Offset).find(" from ") != Output.npos;
}

bool isGoogleTestShuffled(std::string_view Output) {
  return Output.contains("Note: Randomizing tests' orders");
}

size_t countCases(std::string_view Output) {
  size_t CaseCount = 0;
  for (size_t Offset = 0;
       (Offset = Output.find(CaseMarker, Offset)) != Output.npos; ++Offset)
    ++CaseCount;
  return CaseCount;
}

bool isGoogleTestProgressLine(std::string_view Line) {
  return std::ranges::any_of(
      std::array{"[==========] ", "[----------] ", "[       OK ] ",
                 "[  PASSED  ] ", "Note: Google Test filter"},
      [&](const char *Prefix) { return Line.starts_with(Prefix); });
}

std::string makeGoogleTestExclusion(const TestSpec &Test,
                                    std::span<const std::string> Names) {
  std::string Filter = "--gtest_filter=*";
  for (const std::string &Entry : Test.Environment)
    if (Entry.starts_with("GTEST_FILTER="))
      Filter = "--gtest_filter" + Entry.substr(Entry.find('='));
  for (const std::string &Argument : Test.Arguments)
    if (Argument.starts_with("--gtest_filter="))
      Filter = Argument;
  for (const std::string &Name : Names)
    Filter += (Filter.find('-', 2) == Filter.npos ? '-' : ':') + Name;
  return Filter;
}

} // namespace fire
