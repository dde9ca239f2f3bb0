// doctest.
#include "suite/TestFramework.h"

namespace fire {
namespace {

class Doctest final : public TestFramework {
  std::vector<std::string>
  getListArguments(std::string_view Image) const override {
    if (containsBytes(Image, "dt-list-test-cases"))
      return {"--dt-list-test-cases"};
    return {};
  }

  std::string parseListLine(std::string Line) const override {
    return Line.starts_with("[doctest]") || Line.starts_with("========") ? ""
                                                                         : Line;
  }

  std::string makeFilter(std::span<const std::string> Names) const override {
    return "--dt-test-case=" + joinNames(Names, "\\,");
  }

  std::string findFailedCase(std::string_view Output,
                             std::span<const TestCase> Cases) const override {
    // The heading of a scenario is its name alone, after the line with its
    // file.
    size_t Offset = Output.find(":\n  Scenario: ");
    return Offset < Output.find("TEST CASE:  ")
               ? findCaseAfter(Output.substr(Offset), ":\n", Cases)
               : findCaseAfter(Output, "TEST CASE:  ", Cases);
  }

  size_t countExecutedCases(std::string_view Output) const override {
    return findCountAfter(Output, "[doctest] test cases:");
  }
};

} // namespace

const TestFramework &getDoctest() {
  static const Doctest Instance;
  return Instance;
}

} // namespace fire
