// The interface to a test framework whose cases can run separately. Each
// framework implements it in one file.
#pragma once

#include "suite/TestSuite.h"

#include <span>

namespace fire {

class TestFramework {
public:
  virtual ~TestFramework() = default;

  /// The arguments with which the executable \p Image lists its cases; empty if
  /// it does not use this framework, or if a run reports them instead.
  virtual std::vector<std::string>
  getListArguments(std::string_view Image) const = 0;
  /// The case that a line of that list names, or "".
  virtual std::string parseListLine(std::string Line) const { return Line; }
  /// The argument that runs only the cases \p Names.
  virtual std::string makeFilter(std::span<const std::string> Names) const = 0;
  /// The first case in \p Output that failed or did not finish, or "".
  virtual std::string findFailedCase(std::string_view Output,
                                     std::span<const TestCase> Cases) const = 0;
  /// The number of cases that a passing run executed.
  virtual size_t countExecutedCases(std::string_view Output) const = 0;
  /// Whether the output and the fork server mark the start of each case.
  virtual bool marksCases() const { return false; }

protected:
  /// Faster than std::string_view::contains on a large executable.
  static bool containsBytes(std::string_view Image, std::string_view Text);
  /// Joins \p Names with commas, and escapes \p SpecialCharacters.
  static std::string joinNames(std::span<const std::string> Names,
                               std::string_view SpecialCharacters);
  /// The number after the last \p Label in \p Output, or 0.
  static size_t findCountAfter(std::string_view Output, std::string_view Label);
  /// The one of \p Cases that follows the first \p Heading in \p Output, or "".
  static std::string findCaseAfter(std::string_view Output,
                                   std::string_view Heading,
                                   std::span<const TestCase> Cases);
};

/// Sets Framework and Cases of \p Test if a framework can list them.
void listCases(Executor &TestExecutor, SuiteTest &Test);

/// The first case in \p Output that failed or did not finish, or "".
std::string findFailedCase(const SuiteTest &Test, std::string_view Output);

const TestFramework &getCatch2();
const TestFramework &getDoctest();
const TestFramework &getGoogleTest();

} // namespace fire
