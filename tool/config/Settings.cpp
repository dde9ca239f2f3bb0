#include "config/Settings.h"

#include "build/Project.h"
#include "config/ServerWorkload.h"
#include "faults/Catalogue.h"
#include "mirror/SourceMirror.h"
#include "support/Pattern.h"
#include "support/Text.h"
#include "support/Units.h"

#include <algorithm>
#include <charconv>
#include <sched.h>

namespace fire {

Option makeResultsOption(std::string &ResultsDirectory) {
  return {"--results", &ResultsDirectory,
          "The directory for the project copy, build and store"};
}

static std::vector<std::string> getSandboxNames() {
  return {"namespaces", "landlock", "none", "auto"};
}

std::vector<Option> CampaignOptions::getOptions() {
  return {
      {"FILE", &File, "The fault file; by default fire.yaml, if there is one"},
      {"--root", &Root,
       "The project root; by default the fault file's directory"},
      makeResultsOption(ResultsDirectory),
      {"--build", &BuildCommand,
       "The command that builds a project without CMake"},
      {"--cmake-arg", &CMakeArgs, "An argument for CMake; may be repeated"},
      {"--tests", &TestCommand,
       "The test command, overriding the detected one"},
      Option{"--models", &Models, "Models and groups, separated by commas"}
          .setChoiceProvider(getModelNames),
      {"--files", &Files, "Only files that match this glob; may be repeated"},
      {"--exclude", &ExcludedFiles,
       "Omit files that match this glob; may be repeated"},
      {"--seed", &Seed, "The random seed for sampling and randomized faults"},
      {"-j,--jobs", &Jobs,
       "The number of parallel jobs; by default one per core"},
      Option{"--sandbox", &Sandbox,
             "auto, namespaces, landlock, or none to run faults unconfined"}
          .setChoices(getSandboxNames())};
}

// Alternating names and values, each terminated by NUL, which no argument can
// contain.
std::string CampaignOptions::serializeOptions() const {
  std::string Text;
  CampaignOptions Copy = *this;
  for (const Option &Entry : Copy.getOptions()) {
    auto AppendValue = [&](const std::string &Value) {
      Text += Entry.Names + '\0' + Value + '\0';
    };
    if (auto *StringValue = get_if<std::string *>(&Entry.Value);
        StringValue && *StringValue != &Copy.ResultsDirectory)
      AppendValue(**StringValue);
    else if (auto *ListValue = get_if<std::vector<std::string> *>(&Entry.Value))
      std::ranges::for_each(**ListValue, AppendValue);
    else if (auto *NumberValue = get_if<uint64_t *>(&Entry.Value))
      AppendValue(std::to_string(**NumberValue));
  }
  return Text;
}

void CampaignOptions::deserializeOptions(const std::string &Serialized) {
  for (size_t Offset = 0; Offset < Serialized.size();) {
    std::string Name = Serialized.c_str() + Offset;
    Offset = std::min(Offset + Name.size() + 1, Serialized.size());
    std::string Value = Serialized.c_str() + Offset;
    Offset += Value.size() + 1;
    for (const Option &Entry : getOptions()) {
      if (Entry.Names != Name)
        continue;
      if (auto *StringValue = get_if<std::string *>(&Entry.Value))
        **StringValue = Value;
      else if (auto *ListValue =
                   get_if<std::vector<std::string> *>(&Entry.Value))
        (*ListValue)->push_back(Value);
      else if (auto *NumberValue = get_if<uint64_t *>(&Entry.Value))
        **NumberValue = std::stoull(Value);
    }
  }
}

static std::string serializeYaml(const Yaml &Value) {
  std::string Text =
      toLowerCase(Value.Key) + ':' + quoteShellArgument(Value.Scalar);
  for (const Yaml &Child : Value.Children)
    Text += '(' + serializeYaml(Child) + ')';
  return Text;
}

static const std::string &readCommand(const Yaml &Value) {
  if (trimWhitespace(Value.getString()).empty())
    Value.rejectValue(fmt::format(
        "the command is empty; expected a shell command, but found '{}'",
        Value.getString()));
  return Value.getString();
}

static void readTolerance(const Yaml &Value, Workload &WorkloadSpec) {
  if (Value.getString().ends_with('%'))
    WorkloadSpec.RelativeTolerance =
        Value.runWithLocation([&] { return parsePercent(Value.getString()); });
  else if (WorkloadSpec.AbsoluteTolerance = Value.getNumber();
           WorkloadSpec.AbsoluteTolerance < 0)
    Value.rejectValue(fmt::format("'tolerance' must not be negative, but is {}",
                                  Value.getString()));
}

static Workload readWorkload(const Yaml &Entry, const fs::path &Root) {
  Workload WorkloadSpec{.Name = Entry.Key, .Signature = serializeYaml(Entry)};
  if (WorkloadSpec.Name.empty())
    Entry.rejectValue(
        "a key of 'workloads' is empty; expected the workload's name");
  if (Entry.NodeKind != Yaml::Kind::Map) {
    WorkloadSpec.Command = readCommand(Entry);
    return WorkloadSpec;
  }
  if (const Yaml *Value = Entry.findEntry("ignore"))
    for (const Yaml &Element : Value->getList())
      WorkloadSpec.IgnorePatterns.push_back(Element.runWithLocation([&] {
        Pattern ValidatedPattern(Element.getString());
        return Element.getString();
      }));
  if (Entry.findEntry("server") || Entry.findEntry("target") ||
      Entry.findEntry("load")) {
    readServerWorkload(Entry, Root, WorkloadSpec);
    return WorkloadSpec;
  }
  Entry.expectKeys(
      {"run", "outputs", "ignore", "tolerance", "check", "status", "stderr"});
  WorkloadSpec.Command = readCommand(Entry.requireEntry("run"));
  if (const Yaml *Value = Entry.findEntry("outputs"))
    WorkloadSpec.Outputs = Value->getStringList();
  if (const Yaml *Value = Entry.findEntry("tolerance"))
    for (const Yaml &Element : Value->getList())
      readTolerance(Element, WorkloadSpec);
  if (const Yaml *Value = Entry.findEntry("check"))
    WorkloadSpec.CheckCommand = readCommand(*Value);
  if (const Yaml *Value = Entry.findEntry("status"))
    WorkloadSpec.ExpectedStatus = int(Value->getIntegerInRange(0, 255));
  if (const Yaml *Value = Entry.findEntry("stderr"))
    WorkloadSpec.ComparesStderr = Value->getBoolean();
  return WorkloadSpec;
}

static ResourceLimits readLimits(const Yaml &Entry) {
  Entry.expectKeys({"time", "memory", "output", "disk", "processes"});
  ResourceLimits ParsedLimits;
  if (const Yaml *Value = Entry.findEntry("time"))
    ParsedLimits.CpuTime = ParsedLimits.IdleTime = Value->getDuration();
  for (auto [Name, Size] : {std::pair("memory", &ParsedLimits.MemoryBytes),
                            {"output", &ParsedLimits.OutputBytes},
                            {"disk", &ParsedLimits.DiskBytes}})
    if (const Yaml *Value = Entry.findEntry(Name))
      *Size = Value->getByteSize();
  if (const Yaml *Value = Entry.findEntry("processes"))
    ParsedLimits.ProcessCount = Value->getIntegerInRange(1, 10000);
  return ParsedLimits;
}

static std::string readPath(const Yaml &Value, const fs::path &Root) {
  std::string Text = Value.getString();
  if (const char *Home = getenv("HOME"); Home && Text.starts_with("~/"))
    Text.replace(0, 1, Home);
  if (!fs::exists(Root / Text))
    Value.rejectValue(fmt::format("{} does not exist", (Root / Text).string()));
  return fs::canonical(Root / Text);
}

static std::string readService(const Yaml &Value, const fs::path &Root) {
  std::string_view Text = Value.getString();
  if (Text.find('/') != Text.npos)
    return readPath(Value, Root);
  for (std::string_view Host : {"localhost:", "127.0.0.1:"})
    if (Text.starts_with(Host))
      Text.remove_prefix(Host.size());
  uint16_t Port = 0;
  if (std::from_chars(Text.begin(), Text.end(), Port).ptr != Text.end() ||
      !Port)
    Value.rejectValue(fmt::format(
        "'{}' is neither a port of this machine nor the path of a socket; "
        "`network: true` allows other hosts",
        Value.getString()));
  return std::to_string(Port);
}

static void readFaultFile(const Yaml &File, Settings &Config) {
  if (File.NodeKind == Yaml::Kind::Null)
    return;
  File.expectKeys({"build", "cmake-args", "files", "exclude", "tests",
                   "workloads", "writable", "services", "network", "limits",
                   "golden-runs", "profiling", "faults", "calls", "releases"});
  if (const Yaml *Value = File.findEntry("build"))
    Config.Build.Command = readCommand(*Value);
  if (const Yaml *Value = File.findEntry("cmake-args"))
    Config.Build.CMakeArgs = Value->getStringList();
  if (const Yaml *Value = File.findEntry("files"))
    Config.Build.FileGlobs = Value->getStringList();
  if (const Yaml *Value = File.findEntry("exclude"))
    Config.Build.ExcludeGlobs = Value->getStringList();
  if (const Yaml *Value = File.findEntry("tests"))
    for (const Yaml &Element : Value->getList())
      Config.TestCommands.push_back(readCommand(Element));
  if (const Yaml *Value = File.findEntry("workloads"))
    for (const Yaml &Element : Value->getEntries())
      Config.Workloads.push_back(readWorkload(Element, Config.Build.Root));
  if (const Yaml *Value = File.findEntry("writable"))
    for (const Yaml &Element : Value->getList())
      Config.WritablePaths.push_back(readPath(Element, Config.Build.Root));
  if (const Yaml *Value = File.findEntry("services"))
    for (const Yaml &Element : Value->getList())
      Config.Services.push_back(readService(Element, Config.Build.Root));
  if (const Yaml *Value = File.findEntry("network"))
    Config.AllowsNetwork = Value->getBoolean();
  if (const Yaml *Value = File.findEntry("limits"))
    Config.LimitOverrides = readLimits(*Value);
  if (const Yaml *Value = File.findEntry("golden-runs"))
    Config.GoldenRunCount = Value->getIntegerInRange(2, 1000);
  if (const Yaml *Value = File.findEntry("profiling"))
    Config.Profiling = readProfileRules(*Value);
  for (const char *Name : {"writable", "services", "network", "limits",
                           "golden-runs", "profiling"})
    if (const Yaml *Value = File.findEntry(Name))
      Config.Signature += serializeYaml(*Value);
}

static std::optional<Confinement> readSandbox(const std::string &Name) {
  const std::vector<std::string> Names = getSandboxNames();
  auto It = std::ranges::find(Names, toLowerCase(Name));
  if (It == Names.end())
    throwError("--sandbox: unknown kind '{}'{}", Name,
               formatSuggestion(Name, Names));
  if (*It == "auto")
    return {};
  return Confinement(It - Names.begin());
}

static unsigned countCores() {
  cpu_set_t Cores;
  return sched_getaffinity(0, sizeof Cores, &Cores) == 0 ? CPU_COUNT(&Cores)
                                                         : 1;
}

static void resolvePaths(CampaignOptions &Options) {
  for (const fs::path &Directory : {fs::path(Options.Root), fs::path()})
    if (Options.File.empty() && fs::exists(Directory / "fire.yaml"))
      Options.File = Directory / "fire.yaml";
  if (fs::is_directory(Options.File))
    throwError(
        "{}: a directory is not a fault file; specify a project with --root",
        Options.File);
  if (!Options.File.empty())
    Options.File = fs::absolute(Options.File).lexically_normal();
  if (Options.Root.empty())
    Options.Root = Options.File.empty() ? fs::current_path()
                                        : fs::path(Options.File).parent_path();
  if (!fs::is_directory(Options.Root))
    throwError("{}: no such directory", Options.Root);
  Options.Root = fs::canonical(Options.Root);
  fs::path ResultsDirectory =
      fs::weakly_canonical(fs::absolute(Options.ResultsDirectory));
  Options.ResultsDirectory = ResultsDirectory.has_filename()
                                 ? ResultsDirectory
                                 : ResultsDirectory.parent_path();
  if (isWithinDirectory(Options.Root, Options.ResultsDirectory))
    throwError(
        "--results: {} contains the project; specify a separate directory",
        Options.ResultsDirectory);
}

std::vector<std::string> getSuiteNames(const Settings &Config) {
  std::vector<std::string> Names(!Config.TestCommands.empty() ||
                                 Config.Workloads.empty());
  for (const Workload &WorkloadSpec : Config.Workloads)
    Names.push_back(WorkloadSpec.Name);
  return Names;
}

Settings readSettings(CampaignOptions Options) {
  resolvePaths(Options);
  Settings Config{.Options = Options, .Sandbox = readSandbox(Options.Sandbox)};
  BuildRequest &Build = Config.Build;
  Build.Root = Options.Root;
  Build.ResultsDirectory = Options.ResultsDirectory;
  Build.SnapshotDirectory = Build.ResultsDirectory / "snapshot";
  Build.JobCount = Options.Jobs ? Options.Jobs : countCores();
  Build.Faults = {Options.File, splitList(Options.Models), Options.Seed};
  if (!Options.File.empty())
    readFaultFile(Yaml::loadFile(Options.File), Config);
  if (!Options.BuildCommand.empty())
    Build.Command = Options.BuildCommand;
  if (!Options.Files.empty())
    Build.FileGlobs = Options.Files;
  Build.ExcludeGlobs.append_range(Options.ExcludedFiles);
  Build.CMakeArgs.insert(Build.CMakeArgs.end(), Options.CMakeArgs.begin(),
                         Options.CMakeArgs.end());
  if (!trimWhitespace(Options.TestCommand).empty())
    Config.TestCommands = {Options.TestCommand};
  // The default build command implies the project's default test command.
  if (Config.TestCommands.empty() && Config.Workloads.empty() &&
      Build.Command.empty())
    if (ProjectInfo DetectedProject = detectProject(Build.Root);
        !DetectedProject.TestCommand.empty())
      Config.TestCommands = {DetectedProject.TestCommand};
  for (const std::string &Command : Config.TestCommands)
    Build.TestCommand += (Build.TestCommand.empty() ? "" : " && ") + Command;
  Build.UsesCTest =
      Config.TestCommands.empty()
          ? Config.Workloads.empty()
          : (" && " + Build.TestCommand + ' ').find("&& ctest ") !=
                std::string::npos;
  checkFaultRequest(Build.Faults);
  return Config;
}

} // namespace fire
