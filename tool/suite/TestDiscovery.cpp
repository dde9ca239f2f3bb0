// Turns the configured test commands and workloads into test suites.
#include "compiler/CompilerCommand.h"
#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"
#include "suite/TestSuite.h"
#include "support/Environment.h"
#include "support/Process.h"
#include "support/Text.h"

#include <algorithm>
#include <fstream>
#include <set>

namespace fire {

/// Splits \p Command into tokens, with "\0" for `&&`. Returns nothing if it
/// uses other shell syntax.
static std::optional<std::vector<std::string>>
tokenizeCommand(std::string_view Command) {
  std::vector<std::string> Tokens;
  size_t OperandStart = 0;
  char Quote = 0;
  for (size_t I = 0; I < Command.size(); ++I) {
    char C = Command[I];
    std::string_view SpecialCharacters = Quote == '\'' ? ""
                                         : Quote == '"'
                                             ? "$`\\"
                                             : "|&;<>()$`\\*?[]{}#~!\n\r\v\f";
    if (!Quote && Command.substr(I).starts_with("&&")) {
      Tokens.append_range(
          splitShellWords(Command.substr(OperandStart, I - OperandStart)));
      Tokens.emplace_back(1, '\0');
      OperandStart = ++I + 1;
    } else if (SpecialCharacters.contains(C)) {
      return {};
    } else if (Quote ? C == Quote : C == '\'' || C == '"') {
      Quote = Quote ? 0 : C;
    }
  }
  Tokens.append_range(splitShellWords(Command.substr(OperandStart)));
  return Quote ? std::nullopt : std::optional(Tokens);
}

static bool isAssignment(const std::string &Token) {
  auto End = std::ranges::find_if_not(
      Token, [](unsigned char C) { return isalnum(C) || C == '_'; });
  return End != Token.begin() && End != Token.end() && *End == '=';
}

std::vector<TestSpec> splitCommand(const std::string &Command,
                                   fs::path Directory) {
  TestSpec ShellStep{.Name = std::string(trimWhitespace(Command)),
                     .Arguments = makeShellArgs(Command),
                     .Directory = Directory,
                     .UsesShell = true};
  std::optional<std::vector<std::string>> Tokens =
      tokenizeCommand(trimWhitespace(Command));
  if (!Tokens)
    return {ShellStep};
  const std::string AndOperator(1, '\0');
  Tokens->push_back(AndOperator);
  std::vector<TestSpec> Steps;
  TestSpec Step;
  for (const std::string &Token : *Tokens) {
    if (Token != AndOperator) {
      bool IsAssignment = Step.Arguments.empty() && isAssignment(Token);
      (IsAssignment ? Step.Environment : Step.Arguments).push_back(Token);
      Step.Name += (Step.Name.empty() ? "" : " ") + quoteShellArgument(Token);
      continue;
    }
    const std::vector<std::string> &Arguments = Step.Arguments;
    if (Arguments.size() == 2 && Arguments[0] == "cd" &&
        fs::is_directory(Directory / Arguments[1])) {
      Directory = fs::canonical(Directory / Arguments[1]);
    } else if (!Arguments.empty() &&
               (Arguments[0].find('/') != Arguments[0].npos ||
                Arguments[0] == "ctest")) {
      Step.Directory = Directory;
      Steps.push_back(Step);
    } else {
      return {ShellStep}; // It may be a shell builtin.
    }
    Step = {};
  }
  return Steps.empty() ? std::vector{ShellStep} : Steps;
}

static void inspectProgram(TestSpec &Test, const BuildResult &BuildInfo) {
  std::error_code IgnoredError;
  fs::path ProgramPath =
      fs::canonical(fs::path(Test.Directory) / Test.Arguments[0], IgnoredError);
  char Magic[5] = {};
  std::ifstream(ProgramPath).read(Magic, 4);
  Test.IsNative =
      isWithinDirectory(ProgramPath, BuildInfo.Layout.WorkspaceDirectory) &&
      Magic == std::string("\177ELF");
  for (const auto *Tokens : {&Test.Arguments, &Test.Environment})
    for (const std::string &Token : *Tokens)
      Test.Fingerprint += Token + '\0';
  Test.Fingerprint += Test.Directory;
  Test.Environment.insert(Test.Environment.begin(),
                          BuildInfo.Environment.begin(),
                          BuildInfo.Environment.end());
}

/// Makes paths into the user's tree lead to the mirror, unless the fault file
/// grants access to a path in that tree.
static std::string relocateCommand(const std::string &Text,
                                   const Settings &Config,
                                   const BuildResult &BuildInfo) {
  for (const auto *Paths : {&Config.WritablePaths, &Config.Services})
    for (const std::string &Path : *Paths)
      if (isWithinDirectory(Path, Config.Build.Root))
        return Text;
  return relocatePaths(Text, Config.Build.Root,
                       BuildInfo.Layout.MirrorDirectory);
}

/// Returns the variables that name the user's tree, with the mirror's paths. A
/// search path keeps the original directories as a fallback.
static std::vector<std::string>
relocateVariables(const Settings &Config, const BuildResult &BuildInfo) {
  std::vector<std::string> Entries;
  for (const auto &[Name, Value] : getEnvironment()) {
    std::string NewValue = relocateCommand(Value, Config, BuildInfo);
    if (NewValue == Value || Name.ends_with("PWD") || Name == "TMPDIR" ||
        Name == "HOME" || Name == "_")
      continue;
    if (Name == "PATH" || Name == "LD_LIBRARY_PATH")
      Entries.push_back(fmt::format("{}={}:{}", Name, NewValue, Value));
    else if (std::error_code IgnoredError; fs::exists(NewValue, IgnoredError))
      Entries.push_back(Name + '=' + NewValue);
  }
  return Entries;
}

static std::vector<TestSpec> findTests(const Settings &Config,
                                       const BuildResult &BuildInfo) {
  if (Config.TestCommands.empty()) {
    if (BuildInfo.CTestDirectory.empty())
      throwError("no tests or workloads are configured: specify --tests, or "
                 "`tests:` or `workloads:` in the fault file");
    return listCTestTests(
        {.Arguments = {"ctest"}, .Directory = BuildInfo.Layout.MirrorDirectory},
        Config.Build.Root, BuildInfo);
  }
  std::vector<TestSpec> Tests;
  for (const std::string &Command : Config.TestCommands)
    for (TestSpec &Step :
         splitCommand(Command.starts_with("ctest")
                          ? Command
                          : relocateCommand(Command, Config, BuildInfo),
                      BuildInfo.Layout.MirrorDirectory)) {
      if (Step.Arguments[0] == "ctest")
        Tests.append_range(listCTestTests(Step, Config.Build.Root, BuildInfo));
      else
        Tests.push_back(std::move(Step));
    }
  return Tests;
}

static TestSpec makeWorkloadTest(const Workload &WorkloadSpec,
                                 const Settings &Config,
                                 const BuildResult &BuildInfo) {
  std::string Command =
      relocateCommand(WorkloadSpec.Command, Config, BuildInfo);
  std::vector<TestSpec> Steps =
      splitCommand(Command, BuildInfo.Layout.MirrorDirectory);
  TestSpec Test = Steps.size() == 1 &&
                          Steps[0].Directory == BuildInfo.Layout.MirrorDirectory
                      ? Steps[0]
                      : TestSpec{.Arguments = makeShellArgs(Command),
                                 .Directory = BuildInfo.Layout.MirrorDirectory,
                                 .UsesShell = true};
  if (!WorkloadSpec.ServeArguments.empty())
    Test = {.Arguments = WorkloadSpec.ServeArguments,
            .Directory = BuildInfo.Layout.MirrorDirectory};
  Test.Name = WorkloadSpec.Name;
  Test.Fingerprint = WorkloadSpec.Signature;
  Test.WorkloadSpec = &WorkloadSpec;
  Test.SplitsStreams = true;
  for (const std::string &Text : WorkloadSpec.IgnorePatterns)
    Test.IgnorePatterns.emplace_back(Text);
  return Test;
}

std::vector<TestSuite> findTestSuites(const Settings &Config,
                                      const BuildResult &BuildInfo) {
  std::vector<TestSuite> Suites;
  std::vector<std::string> RelocatedVariables =
      relocateVariables(Config, BuildInfo);
  auto AddSuite = [&](const std::string &WorkloadName,
                      std::vector<TestSpec> Tests) {
    TestSuite &Suite = Suites.emplace_back(WorkloadName);
    std::set<std::string> Names;
    for (TestSpec &Test : Tests) {
      inspectProgram(Test, BuildInfo);
      Test.Environment.insert_range(Test.Environment.begin(),
                                    RelocatedVariables);
      // Stored results refer to a test by its name.
      while (!Names.insert(Test.Name).second)
        Test.Name += '\'';
      Suite.Tests.emplace_back(std::move(Test));
    }
  };
  if (getSuiteNames(Config)[0].empty())
    AddSuite("", findTests(Config, BuildInfo));
  for (const Workload &WorkloadSpec : Config.Workloads)
    AddSuite(WorkloadSpec.Name,
             {makeWorkloadTest(WorkloadSpec, Config, BuildInfo)});
  return Suites;
}

} // namespace fire
