// fire init: generates a fault file for the project.
#include "build/Project.h"
#include "options/Command.h"
#include "support/Registry.h"
#include "support/Text.h"

namespace fire {
namespace {

struct {
  std::string Root = ".", Build, Tests;
} Options;

/// Formats \p Text as a single-line YAML scalar.
std::string formatYamlScalar(const std::string &Text) {
  bool IsPlain = std::isalpha(static_cast<unsigned char>(Text.front())) &&
                 Text.find_first_of(":#\n\t") == Text.npos &&
                 Text.find(' ') != Text.npos && Text.back() != ' ';
  return IsPlain || Text == "make" ? Text : fmt::format("{:?}", Text);
}

std::string formatBuildSection(const ProjectInfo &DetectedProject) {
  if (!DetectedProject.BuildCommand.empty())
    return "# FIRE runs this in its own copy of the project.\nbuild: " +
           formatYamlScalar(DetectedProject.BuildCommand) + "\n";
  if (DetectedProject.UsesCMake)
    return "# FIRE runs CMake on its own copy of the project. Options go "
           "here.\n"
           "# cmake-args: [-DCMAKE_BUILD_TYPE=Release]\n";
  return "# FIRE runs the commands in compile_commands.json, and links each\n"
         "# source that has a main function into a program of the same name.\n"
         "# build: make\n";
}

std::string formatTestSection(const ProjectInfo &DetectedProject) {
  if (!DetectedProject.TestCommand.empty())
    return "# A fault is caught when this command fails.\ntests: " +
           formatYamlScalar(DetectedProject.TestCommand) + "\n";
  return "# A fault is caught when a test of CTest fails, or else this "
         "command.\n"
         "# tests: ./run-tests\n";
}

constexpr const char *FaultsTemplate = R"(
# Or a fault is caught when a command's status or output differs from its
# golden run.
# workloads:
#   small: ./program input.csv
#   large: {run: ./program large.csv, outputs: [result.txt]}

# The first key of an entry selects sites, and takes globs. `fire models` lists
# the models, and `fire list` the faults that this file defines.
faults:
  - code: "*"
    model: classic
# - call: malloc                  # fail at the 1st hit, the 2nd, and so on
#   model: fail
#   at: each
# - return: Account::balance
#   model: bit-flip
#   bit: 3
#   when: transient
#   at: 2
# - argument: Account::deposit.amount
#   model: boundary
)";

ExitCode runInitCommand() {
  fs::path Root = Options.Root, File = (Root / "fire.yaml").lexically_normal();
  if (!fs::is_directory(Root))
    throwError("--root {}: no such directory", Root.string());
  if (fs::exists(fs::symlink_status(File)))
    throwError("{} exists; rename or delete it to generate a new one",
               File.string());
  ProjectInfo DetectedProject = detectProject(Root);
  if (!Options.Build.empty()) {
    DetectedProject.BuildCommand = Options.Build;
    DetectedProject.UsesCMake = false;
  }
  if (!Options.Tests.empty())
    DetectedProject.TestCommand = Options.Tests;
  if (!DetectedProject.isRecognised())
    throwError("{}: {}", Root.string(), UnknownProjectMessage);
  if (!DetectedProject.UsesCMake && DetectedProject.TestCommand.empty())
    throwError(
        "{}: found no test target; specify the test command with --tests",
        Root.string());
  std::string SchemaComment = fmt::format(
      "# yaml-language-server: $schema={}\n\n",
      (getInstallPrefix() / "share/fire/schemas/fault-file.json").string());
  writeFile(File, SchemaComment + formatBuildSection(DetectedProject) + '\n' +
                      formatTestSection(DetectedProject) + FaultsTemplate);
  fmt::print("Wrote {}. Next: fire list, or fire run --sample 50\n",
             escapeUnprintable(File.native()));
  return ExitCode::Success;
}

const Registration<Command> InitCommand(
    {"init",
     "Write a commented fire.yaml for this project",
     "fire init --tests 'make check'",
     {{"--root", &Options.Root, "The project's root directory"},
      {"--build", &Options.Build, "The build command, if not the default"},
      {"--tests", &Options.Tests, "The test command, if not the default"}},
     runInitCommand});

} // namespace
} // namespace fire
