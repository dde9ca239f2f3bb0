#include "suite/TestFramework.h"

#include "support/Text.h"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace fire {

bool TestFramework::containsBytes(std::string_view Image,
                                  std::string_view Text) {
  return memmem(Image.data(), Image.size(), Text.data(), Text.size());
}

std::string TestFramework::joinNames(std::span<const std::string> Names,
                                     std::string_view SpecialCharacters) {
  std::string Text;
  for (const std::string &Name : Names) {
    for (char C : Name) {
      if (SpecialCharacters.contains(C))
        Text += '\\';
      Text += C;
    }
    Text += ',';
  }
  Text.pop_back();
  return Text;
}

size_t TestFramework::findCountAfter(std::string_view Output,
                                     std::string_view Label) {
  size_t Offset = Output.rfind(Label);
  return Offset == Output.npos
             ? 0
             : strtoul(std::string(Output.substr(Offset + Label.size(), 32))
                           .c_str(),
                       nullptr, 10);
}

std::string TestFramework::findCaseAfter(std::string_view Output,
                                         std::string_view Heading,
                                         std::span<const TestCase> Cases) {
  size_t Offset = Output.find(Heading);
  if (Offset == Output.npos)
    return "";
  Output.remove_prefix(Offset + Heading.size());
  std::string_view Name = trimWhitespace(Output.substr(0, Output.find('\n')));
  auto It = std::ranges::find(Cases, Name, [](const TestCase &Case) {
    return trimWhitespace(Case.Name);
  });
  return It == Cases.end() ? "" : It->Name;
}

void listCases(Executor &TestExecutor, SuiteTest &Test) {
  const TestSpec &Spec = *Test.Spec;
  // The user's arguments may select cases, and an added filter would extend
  // that selection.
  if (!Spec.IsNative || !Spec.usesExitStatusOnly() || Spec.Arguments.size() > 1)
    return;
  std::string Image = readFile(fs::path(Spec.Directory) / Spec.Arguments[0]);
  for (const TestFramework *Framework : {&getCatch2(), &getDoctest()}) {
    std::vector<std::string> Arguments = Framework->getListArguments(Image);
    if (Arguments.empty())
      continue;
    Arguments.insert(Arguments.begin(), Spec.Arguments[0]);
    RunResult Listing =
        TestExecutor.runCommand({.Arguments = Arguments,
                                 .Directory = Spec.Directory,
                                 .Environment = Spec.Environment,
                                 .Limits = Test.Baseline.Limits});
    // Spaces around a name are part of it.
    for (auto Line : std::views::split(Listing.Output, '\n'))
      if (std::string Name = Framework->parseListLine({std::from_range, Line});
          !Name.empty())
        Test.Baseline.Cases.push_back({Name});
    Test.Baseline.Framework = Framework;
    return;
  }
}

std::string findFailedCase(const SuiteTest &Test, std::string_view Output) {
  // GoogleTest's output names the case even if the cases cannot run separately.
  const TestFramework &Framework =
      Test.Baseline.Framework ? *Test.Baseline.Framework : getGoogleTest();
  return Test.Spec->WillFail
             ? ""
             : Framework.findFailedCase(Output, Test.Baseline.Cases);
}

} // namespace fire
