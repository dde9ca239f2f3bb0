// Reads the tests of a CMake project, with their properties, from CTest.
#include "build/CTestCommand.h"
#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"
#include "suite/TestSuite.h"
#include "support/Process.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include <unistd.h>

namespace fire {
namespace {

using Json = nlohmann::json;
using StringList = std::vector<std::string>;

struct CTestEntry {
  TestSpec Spec;
  StringList Dependencies, SetupFixtures, RequiredFixtures, CleanupFixtures;
  bool IsVisited = false;
};

/// Converts one ENVIRONMENT_MODIFICATION, NAME=OPERATION:VALUE, to an entry of
/// TestSpec::Environment.
std::string
resolveEnvironmentModification(const std::string &Modification,
                               const StringList &BaseEnvironment,
                               const StringList &CurrentEnvironment) {
  size_t EqualsIndex = Modification.find('='),
         ColonIndex = Modification.find(':', EqualsIndex);
  if (ColonIndex == Modification.npos)
    throwError(
        "invalid ENVIRONMENT_MODIFICATION '{}': expected NAME=OPERATION:VALUE",
        Modification);
  std::string Name = Modification.substr(0, EqualsIndex),
              Value = Modification.substr(ColonIndex + 1),
              Operation = Modification.substr(EqualsIndex + 1,
                                              ColonIndex - EqualsIndex - 1);
  const char *InheritedValue = getenv(Name.c_str());
  std::string Entry = InheritedValue ? Name + '=' + InheritedValue : Name;
  for (const std::string &Assignment :
       Operation == "reset" ? BaseEnvironment : CurrentEnvironment)
    if (Assignment == Name || Assignment.starts_with(Name + '='))
      Entry = Assignment;
  if (Operation == "reset")
    return Entry;
  if (Operation == "unset")
    return Name;
  std::string OldValue =
      Operation == "set" || Entry == Name ? "" : Entry.substr(EqualsIndex + 1);
  const char *Separator = OldValue.empty()                      ? ""
                          : Operation.starts_with("path_list")  ? ":"
                          : Operation.starts_with("cmake_list") ? ";"
                                                                : "";
  return Name + '=' +
         (Operation.ends_with("prepend") ? Value + Separator + OldValue
                                         : OldValue + Separator + Value);
}

std::optional<CTestEntry> parseCTestEntry(const Json &Entry,
                                          const fs::path &Directory,
                                          StringList Environment) {
  Json Properties = Json::object();
  for (const Json &Property : Entry.value("properties", Json::array()))
    Properties[Property.at("name").get<std::string>()] = Property.at("value");
  if (Properties.value("DISABLED", false))
    return {};
  auto GetListProperty = [&](const char *Name) {
    return Properties.value(Name, StringList());
  };
  Environment.append_range(GetListProperty("ENVIRONMENT"));
  CTestEntry ParsedEntry{
      {.Name = Entry.at("name"),
       .Arguments = Entry.value("command", StringList()),
       .Environment = Environment,
       .Directory = Properties.value("WORKING_DIRECTORY", Directory.string()),
       .Fingerprint = Properties.dump(),
       .WillFail = Properties.value("WILL_FAIL", false),
       .Timeout = Nanoseconds(int64_t(Properties.value("TIMEOUT", 0.0) * 1e9))},
      GetListProperty("DEPENDS"),
      GetListProperty("FIXTURES_SETUP"),
      GetListProperty("FIXTURES_REQUIRED"),
      GetListProperty("FIXTURES_CLEANUP")};
  TestSpec &Test = ParsedEntry.Spec;
  if (Test.Arguments.empty())
    throw Error(fmt::format("CTest cannot find the program of test {}; the "
                            "default target has to build it",
                            Test.Name),
                ExitCode::BadTarget);
  for (const std::string &Modification :
       GetListProperty("ENVIRONMENT_MODIFICATION"))
    Test.Environment.push_back(resolveEnvironmentModification(
        Modification, Environment, Test.Environment));
  for (auto [Name, Patterns] :
       {std::pair("PASS_REGULAR_EXPRESSION", &Test.PassPatterns),
        {"FAIL_REGULAR_EXPRESSION", &Test.FailPatterns},
        {"SKIP_REGULAR_EXPRESSION", &Test.SkipPatterns}})
    for (const std::string &Text : GetListProperty(Name))
      Patterns->push_back(Pattern::fromCMake(Text));
  if (Properties.contains("SKIP_RETURN_CODE"))
    Test.SkipStatus = Properties["SKIP_RETURN_CODE"].get<int>();
  for (const std::string &File : GetListProperty("REQUIRED_FILES"))
    Test.RequiredFiles.push_back(fs::path(Test.Directory) / File);
  if (Properties.contains("TIMEOUT_AFTER_MATCH")) {
    const Json &Property = Properties["TIMEOUT_AFTER_MATCH"];
    Test.MatchTimeout =
        Nanoseconds(int64_t(Property.value("timeout", 0.0) * 1e9));
    Test.TimeoutPatterns = Property.value("regex", StringList());
  }
  Test.LocksResources = Properties.contains("RESOURCE_LOCK") ||
                        Properties.contains("RESOURCE_GROUPS") ||
                        Properties.value("RUN_SERIAL", false);
  Test.SetsUpFixture = !ParsedEntry.SetupFixtures.empty();
  Test.HasDependencies = !ParsedEntry.Dependencies.empty() ||
                         !ParsedEntry.RequiredFixtures.empty() ||
                         !ParsedEntry.CleanupFixtures.empty();
  return ParsedEntry;
}

/// Keeps the listed order, except that each test follows its dependencies.
std::vector<TestSpec> sortByDependencies(std::vector<CTestEntry> &Entries) {
  using IndexMap = std::map<std::string, std::vector<size_t>>;
  IndexMap TestsByName, SetupsByFixture, UsersByFixture;
  for (size_t I = 0; I < Entries.size(); ++I) {
    TestsByName[Entries[I].Spec.Name].push_back(I);
    for (const std::string &Fixture : Entries[I].SetupFixtures)
      SetupsByFixture[Fixture].push_back(I);
    for (const std::string &Fixture : Entries[I].RequiredFixtures)
      UsersByFixture[Fixture].push_back(I);
  }
  std::vector<TestSpec> SortedTests;
  std::function<void(size_t)> VisitEntry = [&](size_t I) {
    CTestEntry &Entry = Entries[I];
    if (std::exchange(Entry.IsVisited, true))
      return;
    for (auto [Keys, Predecessors] :
         {std::pair(&Entry.Dependencies, &TestsByName),
          {&Entry.RequiredFixtures, &SetupsByFixture},
          {&Entry.CleanupFixtures, &SetupsByFixture},
          {&Entry.CleanupFixtures, &UsersByFixture}})
      for (const std::string &Key : *Keys)
        std::ranges::for_each((*Predecessors)[Key], VisitEntry);
    SortedTests.push_back(std::move(Entry.Spec));
  };
  for (size_t I = 0; I < Entries.size(); ++I)
    VisitEntry(I);
  return SortedTests;
}

/// FIRE's binary directory replaces the user's, whatever its name. Returns the
/// subdirectory that corresponds to the user's --test-dir.
fs::path mapTestDirectory(const fs::path &TestDirectory, const fs::path &Root,
                          const BuildResult &BuildInfo) {
  fs::path UserDirectory = fs::weakly_canonical(Root / TestDirectory),
           MappedDirectory = BuildInfo.CTestDirectory;
  for (fs::path Ancestor = UserDirectory; !isWithinDirectory(Root, Ancestor);
       Ancestor = Ancestor.parent_path()) {
    fs::path Candidate =
        BuildInfo.CTestDirectory / UserDirectory.lexically_relative(Ancestor);
    if (fs::exists(Ancestor / "CMakeCache.txt"))
      return Candidate;
    // If the user's directory is not configured, use the longest suffix that
    // has tests.
    if (fs::exists(Candidate / "CTestTestfile.cmake"))
      MappedDirectory = Candidate;
  }
  return MappedDirectory;
}

/// Returns the variables that the test preset of \p Command sets or unsets.
/// CTest applies them to its own process, so a test script can print them.
StringList getPresetEnvironment(const CTestCommand &Command,
                                const fs::path &Directory,
                                const BuildResult &BuildInfo) {
  fs::path TemporaryDirectory =
      BuildInfo.Layout.WorkspaceDirectory / fmt::format(".preset-{}", getpid());
  fs::create_directories(TemporaryDirectory);
  writeFile(TemporaryDirectory / "CTestTestfile.cmake",
            "execute_process(COMMAND env -0 OUTPUT_FILE environment)\n");
  auto ReadEnvironment = [&](StringList Arguments) {
    Arguments.insert(Arguments.begin(),
                     {"ctest", "-N", "--test-dir", TemporaryDirectory});
    runProcess({Arguments, Directory});
    return readFile(TemporaryDirectory / "environment") |
           std::views::split('\0') | std::ranges::to<std::set<std::string>>();
  };
  std::set<std::string> BaseEnvironment = ReadEnvironment({}),
                        PresetEnvironment = ReadEnvironment(Command.Arguments);
  fs::remove_all(TemporaryDirectory);
  StringList Changes;
  for (const std::string &Entry : BaseEnvironment)
    if (!PresetEnvironment.contains(Entry))
      Changes.push_back(Entry.substr(0, Entry.find('=')));
  std::ranges::set_difference(PresetEnvironment, BaseEnvironment,
                              std::back_inserter(Changes));
  return Changes;
}

} // namespace

std::vector<TestSpec> listCTestTests(const TestSpec &Step, const fs::path &Root,
                                     const BuildResult &BuildInfo) {
  CTestCommand Command = parseCTestCommand(Step.Arguments, Step.Directory);
  fs::path TestDirectory = Command.TestDirectory;
  if (!BuildInfo.CTestDirectory.empty() &&
      Step.Directory == BuildInfo.Layout.MirrorDirectory)
    TestDirectory =
        TestDirectory.empty()
            ? BuildInfo.CTestDirectory
            : mapTestDirectory(TestDirectory, fs::canonical(Root), BuildInfo);
  else
    TestDirectory = relocatePaths(TestDirectory.native(), fs::canonical(Root),
                                  BuildInfo.Layout.MirrorDirectory);
  ProcessSpec Query{
      {"ctest", "--show-only=json-v1"}, Step.Directory, BuildInfo.Environment};
  Query.Environment.append_range(Step.Environment);
  if (!TestDirectory.empty())
    Query.Args.insert(Query.Args.end(), {"--test-dir", TestDirectory});
  if (Command.Configuration.empty() && !BuildInfo.Configuration.empty())
    Query.Args.insert(Query.Args.end(), {"-C", BuildInfo.Configuration});
  Query.Args.append_range(Command.Arguments);
  ProcessResult Result = runProcess(Query);
  std::optional<Json> Entries = parseTestList(Result.Output);
  if (!Result.isSuccess() || !Entries)
    throw Error(
        fmt::format("CTest cannot list the tests:\n{}",
                    getLastLines(Result.Output + Result.ErrorOutput, 20)),
        ExitCode::BadTarget);
  StringList Environment = Step.Environment;
  if (!Command.TestPreset.empty())
    Environment.append_range(
        getPresetEnvironment(Command, Step.Directory, BuildInfo));
  std::vector<CTestEntry> ParsedEntries;
  for (const Json &Entry : *Entries)
    if (std::optional<CTestEntry> ParsedEntry =
            parseCTestEntry(Entry, Step.Directory / TestDirectory, Environment))
      ParsedEntries.push_back(std::move(*ParsedEntry));
  if (ParsedEntries.empty())
    throwError("CTest lists no tests in the build directory. Enable them with "
               "--cmake-arg, or specify --tests, or `tests:` or `workloads:` "
               "in the fault file");
  return sortByDependencies(ParsedEntries);
}

} // namespace fire
