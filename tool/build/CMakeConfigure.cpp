#include "build/CMakeConfigure.h"

#include "build/CTestCommand.h"
#include "mirror/TreeScan.h"
#include "support/Log.h"
#include "support/Text.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace fire {

constexpr const char *NoNinjaRecord = "no-ninja";

/// The first `ctest` step of the test command; empty if it has none.
static CTestCommand getCTestCommand(const BuildWorkspace &Workspace) {
  for (const std::string &Step :
       splitList(Workspace.Request.TestCommand, '&')) {
    std::vector<std::string> Words = splitShellWords(Step);
    Words.erase(Words.begin(), std::ranges::find(Words, "ctest"));
    if (!Words.empty())
      return parseCTestCommand(Words, Workspace.Root);
  }
  return {};
}

static std::vector<std::string>
getConfigureArguments(const BuildWorkspace &Workspace,
                      const fs::path &BinaryDirectory) {
  std::vector<std::string> Arguments{"env"};
  // The variable has the lowest precedence of the ways to choose a generator.
  if (!getenv("CMAKE_GENERATOR") &&
      Workspace.loadState(NoNinjaRecord).empty() &&
      runProcess({makeShellArgs("command -v ninja")}).isSuccess())
    Arguments.emplace_back("CMAKE_GENERATOR=Ninja");
  Arguments.emplace_back("cmake");
  auto HasOption = [&](std::string_view Prefix) {
    return std::ranges::any_of(
        Workspace.Request.CMakeArgs,
        [&](auto &Argument) { return Argument.starts_with(Prefix); });
  };
  if (CTestCommand Tests = getCTestCommand(Workspace);
      !Tests.ConfigurePreset.empty() && !HasOption("--preset")) {
    Arguments.push_back("--preset=" + Tests.ConfigurePreset);
    if (!Tests.PresetsFile.empty())
      Arguments.push_back("--presets-file=" + Tests.PresetsFile);
  }
  for (const std::string &Argument : Workspace.Request.CMakeArgs)
    Arguments.push_back(
        relocatePaths(Argument, Workspace.Root, Workspace.MirrorDirectory));
  // The last -B overrides earlier ones and the preset.
  Arguments.insert(Arguments.end(), {"-B", BinaryDirectory});
  if (!HasOption("-S"))
    Arguments.insert(Arguments.end(), {"-S", Workspace.MirrorDirectory});
  return Arguments;
}

static bool isOff(const std::string &Value) {
  std::string LowerValue = toLowerCase(Value);
  return LowerValue == "off" || LowerValue == "false" || LowerValue == "no" ||
         LowerValue == "0";
}

/// True for BUILD_TESTING and X_ENABLE_TESTS; false for X_SKIP_TESTS and
/// X_CUDA_TEST.
static bool enablesTests(const std::string &Option) {
  std::vector<std::string> Words = splitList(toLowerCase(Option), '_');
  auto ContainsAny = [&](std::initializer_list<std::string_view> Candidates,
                         size_t Start) {
    return std::ranges::find_first_of(Words | std::views::drop(Start),
                                      Candidates) != Words.end();
  };
  size_t WordCount = Words.size();
  return WordCount > 0 &&
         ContainsAny({"test", "tests", "testing", "unittests", "buildtests"},
                     WordCount - 1) &&
         !ContainsAny(
             {"no", "skip", "disable", "without", "install", "gtest", "gmock"},
             0) &&
         (WordCount <= 2 ||
          ContainsAny({"build", "enable", "with", "unit"}, WordCount - 2));
}

/// Many projects define their tests only when an option is enabled.
static std::vector<std::string> getTestOptions(const BuildWorkspace &Workspace,
                                               const CMakeModel &Model) {
  std::vector<std::string> Options;
  for (const auto &[Name, Value] : Model.BooleanOptions)
    if (isOff(Value) && enablesTests(Name) &&
        std::ranges::none_of(Workspace.Request.CMakeArgs, [&](auto &Argument) {
          return Argument.contains(Name);
        }))
      Options.push_back("-D" + Name + "=ON");
  return Options;
}

void configureCMake(BuildWorkspace &Workspace,
                    const fs::path &BinaryDirectory) {
  logInfo("configuring with CMake");
  std::vector<std::string> Arguments =
      getConfigureArguments(Workspace, BinaryDirectory);
  CMakeModel::writeQuery(BinaryDirectory);
  if (!Workspace.runStep(Arguments, Workspace.MirrorDirectory))
    Workspace.throwBuildError("CMake cannot configure the project");
  if (!Workspace.Request.UsesCTest)
    return;
  CMakeModel Model(BinaryDirectory);
  std::vector<std::string> Options = getTestOptions(Workspace, Model);
  if (Options.empty() || !listTests(Workspace, BinaryDirectory,
                                    selectConfiguration(Workspace, Model))
                              .Names.empty())
    return;
  logInfo("the default configuration has no tests; adding {}",
          fmt::join(Options, " "));
  Arguments.append_range(Options);
  if (!Workspace.runStep(Arguments, Workspace.MirrorDirectory)) {
    fs::remove(BinaryDirectory / "CMakeCache.txt");
    Workspace.throwBuildError("CMake cannot configure the project's tests");
  }
}

std::string selectConfiguration(const BuildWorkspace &Workspace,
                                const CMakeModel &Model) {
  if (!Model.IsMultiConfig)
    return "";
  std::string RequestedConfiguration = getCTestCommand(Workspace).Configuration;
  if (RequestedConfiguration.empty())
    RequestedConfiguration = Model.getCacheValue("CMAKE_DEFAULT_BUILD_TYPE");
  if (RequestedConfiguration.empty())
    return Model.Configurations.front();
  auto It = std::ranges::find(Model.Configurations,
                              toLowerCase(RequestedConfiguration), toLowerCase);
  if (It == Model.Configurations.end())
    throwError(
        "the configuration '{}' is not one of CMAKE_CONFIGURATION_TYPES: {}",
        RequestedConfiguration, fmt::join(Model.Configurations, ", "));
  return *It;
}

ListedTests listTests(BuildWorkspace &Workspace,
                      const fs::path &BinaryDirectory,
                      const std::string &Configuration) {
  std::string Output =
      Workspace
          .runAndCapture({"ctest", "--show-only=json-v1", "-C", Configuration},
                         BinaryDirectory)
          .Output;
  ListedTests Tests;
  for (const nlohmann::json &Test :
       parseTestList(Output).value_or(nlohmann::json::array())) {
    Tests.Names.insert(Test.at("name"));
    Tests.Arguments.insert_range(
        Test.value("command", std::vector<std::string>()));
  }
  return Tests;
}

bool preferMakefiles(const BuildWorkspace &Workspace) {
  if (!Workspace.loadState(NoNinjaRecord).empty())
    return false;
  Workspace.saveState(NoNinjaRecord, "yes");
  return true;
}

} // namespace fire
