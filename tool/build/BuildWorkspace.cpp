#include "build/BuildWorkspace.h"

#include "build/BuildCoverage.h"
#include "build/BuildEnvironment.h"
#include "build/GitCopy.h"
#include "build/Project.h"
#include "compiler/Toolchain.h"
#include "compiler/WrapperVariables.h"
#include "mirror/MirrorRecords.h"
#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"
#include "support/Hash.h"
#include "support/Log.h"
#include "support/Text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include <sys/resource.h>
#include <unistd.h>

namespace fire {

/// CMake 4 rejects a project that requires a version below 3.5, unless this
/// variable is set. Its error message names the variable.
constexpr std::string_view PolicyMinimumVariable =
    "CMAKE_POLICY_VERSION_MINIMUM";
constexpr const char *PolicyMinimumRecord = "policy-minimum";

/// Preserves the project's name if possible, as some projects use it in their
/// include paths, and its path in its Git repository.
static fs::path getMirrorName(const BuildRequest &Request) {
  std::string Name = Request.Root.filename();
  fs::path Prefix = getRepositoryPrefix(Request.SnapshotDirectory);
  if (!Prefix.empty() && Name != "build")
    return Prefix;
  bool IsSafeName = std::ranges::all_of(Name, [](unsigned char C) {
    return std::isalnum(C) || C == '-' || C == '_' || C == '.' || C == '+';
  });
  return Prefix.parent_path() /
         (IsSafeName && !Name.empty() && Name != "build" && Name[0] != '.'
              ? Name
              : "tree");
}

/// The inputs that FIRE itself reads, which the trace does not show.
static std::string formatSettings(const BuildRequest &Request) {
  ProjectInfo Project = detectProject(Request.Root);
  std::string Text =
      fmt::format("{:?} {} {} {:?} {} {:?}", Request.Command, Request.CMakeArgs,
                  Request.UsesCTest, Request.Flags, Project.UsesCMake,
                  Project.BuildCommand);
  if (!Project.Database.empty())
    Text += std::to_string(computeStableHash(readFile(Project.Database)));
  // A test preset selects the configure preset.
  if (Request.Command.empty() && Request.TestCommand.contains("--preset"))
    Text += Request.TestCommand;
  return Text;
}

BuildWorkspace::BuildWorkspace(const BuildRequest &Request,
                               const std::string &Name, bool IsInstrumented)
    : WorkspaceLayout{Request.ResultsDirectory, Request.SnapshotDirectory,
                      Request.ResultsDirectory / Name,
                      Request.ResultsDirectory / Name / getMirrorName(Request)},
      Request(Request), Root(Request.Root),
      StateDirectory(ResultsDirectory / ("build-" + Name)),
      LogFile(StateDirectory / "log"), Settings(formatSettings(Request)),
      Record(*this, StateDirectory / "record", Request.Command),
      IsInstrumented(IsInstrumented) {
  // Build directories and programs contain absolute paths, so a change to any
  // of these paths invalidates the workspace.
  std::string Identity =
      fmt::format("{} {} {} {}", Settings, Root.native(),
                  MirrorDirectory.native(), getInstallPrefix().native());
  std::string Reason =
      !Record.exists() || !fs::exists(MirrorDirectory / MirrorMetadataDirectory)
          ? "the previous build did not finish"
      : loadState("identity") != Identity
          ? "the build settings or the project path changed"
          : Record.applyChangedInputs();
  if (!Reason.empty()) {
    if (IsInstrumented && fs::exists(StateDirectory))
      logInfo("starting a clean build: {}", Reason);
    resetWorkspace();
    saveState("identity", Identity);
  }
  refreshMirror(SnapshotDirectory, MirrorDirectory);
  Record.applyChangedOutputs();
  if (std::string Version = getRepositoryVersion(SnapshotDirectory);
      loadState("repository") != Version) {
    saveState("repository", "incomplete");
    installRepository(SnapshotDirectory, MirrorDirectory, !Reason.empty());
    saveState("repository", Version);
  }
}

void BuildWorkspace::resetWorkspace() {
  Record.clearRecord();
  // Builds and tests may leave read-only directories.
  if (fs::exists(WorkspaceDirectory))
    runProcess({{"chmod", "-R", "u+rwX", WorkspaceDirectory}});
  fs::remove_all(WorkspaceDirectory);
  fs::remove_all(StateDirectory);
  fs::create_directories(StateDirectory);
  claimDirectory(MirrorDirectory);
}

void BuildWorkspace::removeBuildOutputs() {
  Record.clearRecord();
  Record.applyChangedReplacements();
  MirrorRecordMap Records = readMirrorRecords(MirrorDirectory);
  std::vector<fs::path> AddedPaths;
  for (fs::recursive_directory_iterator It(WorkspaceDirectory), End; It != End;
       ++It) {
    fs::path Name = It->path().lexically_relative(MirrorDirectory);
    auto RecordIt = Records.find(Name);
    fs::file_status Status = It->symlink_status();
    if (isWithinDirectory(MirrorDirectory, It->path()) ||
        (RecordIt != Records.end() &&
         (!fs::is_regular_file(Status) || RecordIt->second.ReplacementHash ||
          isUnmodified(*It, RecordIt->second))))
      continue;
    It.disable_recursion_pending();
    if (Name != MirrorMetadataDirectory && Name.filename() != ".git")
      AddedPaths.push_back(It->path());
  }
  for (const fs::path &Path : AddedPaths)
    fs::remove_all(Path);
  refreshMirror(SnapshotDirectory, MirrorDirectory);
}

void BuildWorkspace::removeStaleOutputs() {
  if (!Record.applyChangedReplacements())
    removeBuildOutputs();
  for (const fs::path &Output : Record.getStaleOutputs())
    fs::remove(Output);
}

bool BuildWorkspace::isLowOnSpace() const {
  constexpr uintmax_t MinFreeBytes = 16 << 20;
  std::error_code ErrorCode;
  rlimit Limit{};
  return (getrlimit(RLIMIT_FSIZE, &Limit) == 0 &&
          Limit.rlim_cur < MinFreeBytes) ||
         fs::space(WorkspaceDirectory).available < MinFreeBytes ||
         fs::space(fs::temp_directory_path(ErrorCode), ErrorCode).available <
             MinFreeBytes;
}

bool BuildWorkspace::hasResourceFailure() const {
  std::string Output = getLastOutput();
  for (const char *Text :
       {"No space left on device", "Disk quota exceeded",
        "Cannot allocate memory", "out of memory", "Killed signal terminated",
        "File size limit exceeded"})
    if (Output.contains(Text))
      return true;
  return isLowOnSpace();
}

void BuildWorkspace::commitTransaction() {
  // On a full disk a step can succeed with a wrong result, as a configure check
  // does.
  Record.saveRecord(!isLowOnSpace());
}

void BuildWorkspace::addFlags(const std::vector<fs::path> &Sources,
                              const std::string &ExtraFlags) {
  std::string List(1, '\0');
  for (const fs::path &Source : Sources)
    List.append(Source.native()).push_back('\0');
  saveState("sources", List);
  Flags = ExtraFlags;
}

std::vector<std::string> BuildWorkspace::getTestEnvironment() const {
  std::vector<std::string> Variables = GitLocationVariables;
  Variables.append_range(splitList(loadState(PolicyMinimumRecord)));
  if (!IsInstrumented)
    return Variables;
  Variables.push_back(
      fmt::format("{}={}", MirrorVariable, MirrorDirectory.native()));
  Variables.append_range(getHookEnvironment());
  Variables.push_back(
      fmt::format("{}={}", RuntimeVariable, getInstallPrefix().native()));
  return Variables;
}

std::vector<std::string> BuildWorkspace::getBuildEnvironment() const {
  std::vector<std::string> Variables = getTestEnvironment();
  if (!IsInstrumented)
    Variables.append_range(getHookEnvironment());
  for (const auto &[Name, Value] :
       {std::pair<const char *, std::string>{SourcesVariable,
                                             StateDirectory / "sources"},
        {FlagsVariable, Flags},
        {ToolchainCacheVariable,
         MirrorDirectory / MirrorMetadataDirectory / ToolchainCacheName},
        {RootVariable, Root},
        {ResultsVariable, ResultsDirectory},
        {"GIT_CEILING_DIRECTORIES", ResultsDirectory}})
    Variables.push_back(fmt::format("{}={}", Name, Value));
  Variables.insert(Variables.end(), {"FIRE_FAULT", MirrorVariable});
  if (IsInstrumented)
    Variables.push_back("FIRE_CONTROL=" +
                        getBuildCoveragePath(StateDirectory).native());
  return Variables;
}

bool BuildWorkspace::runStep(const std::vector<std::string> &Args,
                             const fs::path &WorkingDirectory) {
  if (runStepOnce(Args, WorkingDirectory))
    return true;
  if (!loadState(PolicyMinimumRecord).empty() ||
      !getLastOutput().contains(fmt::format("-D{}=3.5", PolicyMinimumVariable)))
    return false;
  logInfo(
      "the project requires a CMake older than 3.5; setting {}=3.5 in FIRE's "
      "copy",
      PolicyMinimumVariable);
  saveState(PolicyMinimumRecord, fmt::format("{}=3.5", PolicyMinimumVariable));
  return runStepOnce(Args, WorkingDirectory);
}

bool BuildWorkspace::runStepOnce(std::vector<std::string> Args,
                                 const fs::path &WorkingDirectory) {
  if (StepLogOffset == 0) {
    writeFile(LogFile, "");
    takeCompilerCommands();
  }
  StepLogOffset = fs::file_size(LogFile) + 1;
  std::vector<std::string> Environment = getBuildEnvironment();
  Environment.push_back(
      fmt::format("{}={}", RecordVariable, (StateDirectory / "runs").native()));
  // A limit that is already lower cannot be raised.
  if (rlimit Limit{}; CpuLimitSeconds && getrlimit(RLIMIT_CPU, &Limit) == 0 &&
                      Limit.rlim_max > CpuLimitSeconds)
    Args.insert(Args.begin(),
                {"prlimit", fmt::format("--cpu={}", CpuLimitSeconds)});
  HasFailedStep =
      !Record.runStep({std::move(Args), WorkingDirectory, Environment, LogFile})
           .isSuccess();
  return !HasFailedStep;
}

ProcessResult BuildWorkspace::runAndCapture(std::vector<std::string> Args,
                                            const fs::path &WorkingDirectory) {
  return Record.runStep(
      {std::move(Args), WorkingDirectory, getBuildEnvironment()});
}

std::vector<CompilerCommand> BuildWorkspace::takeCompilerCommands() const {
  std::vector<CompilerCommand> Commands =
      parseCompilerCommands(loadState("runs"));
  fs::remove(StateDirectory / "runs");
  return Commands;
}

std::string BuildWorkspace::getLastOutput() const {
  return StepLogOffset ? readFile(LogFile).substr(StepLogOffset - 1) : "";
}

void BuildWorkspace::throwBuildError(const std::string &Message) const {
  std::string Output = getLastOutput();
  std::string Excerpt(getLastLines(Output, 30));
  // Also show the first error if it precedes the tail of the log.
  size_t FirstErrorOffset = Output.find("error:");
  if (FirstErrorOffset < Output.size() - Excerpt.size()) {
    size_t Start = Output.rfind('\n', FirstErrorOffset) + 1;
    Excerpt =
        Output.substr(Start, Output.find('\n', FirstErrorOffset) - Start) +
        "\n...\n" + Excerpt;
  }
  throw BuildError(
      fmt::format(
          "{}. The end of {}:\n{}", Message, LogFile.string(),
          trimWhitespace(relocatePaths(Excerpt, MirrorDirectory, Root))),
      hasResourceFailure());
}

std::string BuildWorkspace::loadState(const char *Name) const {
  return readOptionalFile(StateDirectory / Name);
}

void BuildWorkspace::saveState(const char *Name, std::string_view Value) const {
  writeFile(StateDirectory / Name, Value);
}

std::vector<fs::path> BuildWorkspace::getOriginalSources() const {
  std::vector<fs::path> Sources;
  for (const auto &[Name, Hash] : getOriginalHashes(MirrorDirectory))
    if (isSourceOrHeader(Name))
      Sources.push_back(MirrorDirectory / Name);
  return Sources;
}

} // namespace fire
