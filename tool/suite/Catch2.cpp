// Catch2, versions 2 and 3.
#include "suite/TestFramework.h"

namespace fire {
namespace {

class Catch2 final : public TestFramework {
  std::vector<std::string>
  getListArguments(std::string_view Image) const override {
    if (containsBytes(Image, "--list-test-names-only"))
      return {"--list-test-names-only"};
    if (containsBytes(Image, "N5Catch") &&
        containsBytes(Image, "AutoReg")) // Version 3.
      return {"--list-tests", "--verbosity", "quiet"};
    return {};
  }

  std::string parseListLine(std::string Line) const override {
    // It quotes a name that starts with '#'.
    return Line.starts_with("\"#") && Line.ends_with('"')
               ? Line.substr(1, Line.size() - 2)
               : Line;
  }

  std::string makeFilter(std::span<const std::string> Names) const override {
    return joinNames(Names, "\\,[]\"~");
  }

  std::string findFailedCase(std::string_view Output,
                             std::span<const TestCase> Cases) const override {
    // A skipped case has the same heading as a failed one.
    size_t Offset = Output.rfind("--------\n", Output.find(": FAILED:"));
    constexpr std::string_view Rule = "\n-----";
    if (!Output.contains(": FAILED:") || Offset == Output.npos)
      return "";
    size_t HeadingOffset = Output.rfind(Rule, Output.rfind(Rule, Offset) - 1);
    return findCaseAfter(
        Output.substr(HeadingOffset == Output.npos ? 0 : HeadingOffset),
        "--------\n", Cases);
  }

  size_t countExecutedCases(std::string_view Output) const override {
    size_t Offset = Output.rfind("All tests passed (");
    return Offset == Output.npos
               ? findCountAfter(Output, "test cases:")
               : findCountAfter(Output.substr(Offset), " in ");
  }
};

} // namespace

const TestFramework &getCatch2() {
  static const Catch2 Instance;
  return Instance;
}

} // namespace fire
