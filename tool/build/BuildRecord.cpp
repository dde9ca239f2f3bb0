#include "build/BuildRecord.h"

#include "build/JobGraph.h"
#include "inputs/AccessTracer.h"
#include "inputs/Variables.h"
#include "mirror/MirrorRecords.h"
#include "mirror/SourceMirror.h"
#include "support/Serialization.h"
#include "support/SourceNames.h"

#include <fmt/core.h>

#include <algorithm>

namespace fire {

BuildRecord::BuildRecord(const WorkspaceLayout &Layout, fs::path File,
                         std::string Command)
    : Layout(Layout), File(std::move(File)), Command(std::move(Command)),
      WasLoaded(fs::exists(this->File)) {
  State = deserializeWithChecksum<StoredState>(readOptionalFile(this->File),
                                               getProgramVersion());
}

void BuildRecord::clearRecord() {
  beginTransaction();
  State = {};
}

void BuildRecord::beginTransaction() { fs::remove(File); }

/// Returns an empty string if \p Path does not exist.
static std::string getOutputStamp(const std::string &Path) {
  struct stat Status;
  return lstat(Path.c_str(), &Status) != 0 || S_ISDIR(Status.st_mode)
             ? ""
             : fmt::format("{} {}", Status.st_size,
                           getModificationTime(Status));
}

void BuildRecord::markStale(const std::set<uint32_t> &Outputs) {
  for (uint32_t Index : Outputs)
    if (TracedFile &Output = State.Trace.Files[Index];
        isWithinDirectory(Output.Path, Layout.WorkspaceDirectory) &&
        !Output.Path.contains("/.git/") && !getOutputStamp(Output.Path).empty())
      Output.Flags |= IsStaleOutput;
}

std::string BuildRecord::applyChangedInputs() {
  const InputRecord &Inputs = State.Inputs;
  if (!Inputs.IncompleteReason.empty())
    return Inputs.IncompleteReason;
  if (std::set<std::string> Names =
          VariableComparison(State.Variables).findChangedVariables(Inputs);
      !Names.empty())
    return fmt::format("the variable {} changed", *Names.begin());
  std::vector<FileInput> ChangedFiles = States.findChangedFiles(Inputs);
  HasChangedInputs = !ChangedFiles.empty();
  if (!HasChangedInputs)
    return "";
  JobGraph Graph(State.Trace);
  auto IsKeptOutput = [&](uint32_t Index) {
    return State.OutputStamps.contains(Index) ||
           State.Trace.Files[Index].hasAnyFlag(IsStaleOutput);
  };
  std::set<size_t> AffectedJobs;
  for (const FileInput &Input : ChangedFiles) {
    std::error_code IgnoredError;
    std::optional<uint32_t> Index = Graph.findFile(
        fs::weakly_canonical(
            Layout.MirrorDirectory /
                fs::path(Input.Path)
                    .lexically_relative(Layout.SnapshotDirectory),
            IgnoredError)
            .native());
    std::string Reason = describeInput(Input, Layout) + " changed";
    // Only new contents of a project file that just jobs read are traceable.
    if (Input.Origin != InputOrigin::Project ||
        Input.Kind != InputKind::Contents || !Index ||
        State.Trace.Files[*Index].hasAnyFlag(WasReadOutsideJobs | WasWritten))
      return Reason;
    for (size_t Job : Graph.getReaders(*Index))
      // A job that leaves no output may have returned its result to Make.
      if (AffectedJobs.insert(Job).second &&
          std::ranges::none_of(Graph.findDerivedFiles({Job}), IsKeptOutput))
        return Reason;
  }
  for (size_t Job : AffectedJobs)
    for (uint32_t Index : State.Trace.Jobs[Job].Reads)
      AffectedFiles.insert(State.Trace.Files[Index].Path);
  markStale(Graph.findDerivedFiles({std::from_range, AffectedJobs}));
  return "";
}

void BuildRecord::applyChangedOutputs() {
  std::vector<uint32_t> ChangedOutputs;
  for (const auto &[Index, Stamp] : State.OutputStamps)
    if (getOutputStamp(State.Trace.Files[Index].Path) != Stamp)
      ChangedOutputs.push_back(Index);
  if (ChangedOutputs.empty())
    return;
  HasChangedInputs = true;
  JobGraph Graph(State.Trace);
  std::vector<size_t> Jobs;
  for (uint32_t Index : ChangedOutputs)
    Jobs.append_range(Graph.getWriters(Index));
  markStale(Graph.findDerivedFiles(std::move(Jobs)));
}

void BuildRecord::invalidateDependents(const std::vector<fs::path> &Files) {
  JobGraph Graph(State.Trace);
  std::vector<size_t> Jobs;
  for (const fs::path &Path : Files)
    if (std::optional<uint32_t> Index = Graph.findFile(Path.native()))
      Jobs.append_range(Graph.getReaders(*Index));
  markStale(Graph.findDerivedFiles(std::move(Jobs)));
}

bool BuildRecord::applyChangedReplacements() {
  std::map<std::string, uint64_t> Hashes;
  for (const auto &[Name, Record] : readMirrorRecords(Layout.MirrorDirectory))
    if (Record.ReplacementHash)
      Hashes.emplace(Name, Record.ReplacementHash);
  std::vector<std::pair<std::string, uint64_t>> Differences;
  std::ranges::set_symmetric_difference(Hashes, State.ReplacementHashes,
                                        std::back_inserter(Differences));
  State.ReplacementHashes = std::move(Hashes);
  if (Differences.empty() ||
      (State.Trace.Files.empty() && State.Trace.IncompleteReason.empty()))
    return true;
  std::vector<fs::path> Files;
  Files.reserve(Differences.size());
  for (const auto &[Name, Hash] : Differences)
    Files.push_back(Layout.MirrorDirectory / Name);
  invalidateDependents(Files);
  // A patch can change a build script, or add a file.
  return State.Trace.IncompleteReason.empty() &&
         std::ranges::all_of(Differences, [&](const auto &Difference) {
           return isSourceOrHeader(Difference.first) &&
                  fs::exists(Layout.SnapshotDirectory / Difference.first);
         });
}

std::vector<fs::path> BuildRecord::getStaleOutputs() const {
  std::vector<fs::path> Outputs;
  for (const TracedFile &Output : State.Trace.Files)
    if (Output.hasAnyFlag(IsStaleOutput))
      Outputs.emplace_back(Output.Path);
  return Outputs;
}

bool BuildRecord::wasStaleOutputNeeded() const {
  return std::ranges::any_of(State.Trace.Files, [](const TracedFile &Output) {
    return Output.hasAnyFlag(WasReadWhileStale);
  });
}

ProcessResult BuildRecord::runStep(const ProcessSpec &Spec) {
  AccessTrace &Trace = State.Trace;
  if (!IsTracing) {
    Trace.IncompleteReason = "the build uses ptrace";
    return runProcess(Spec);
  }
  size_t FirstJob = Trace.Jobs.size();
  Trace.UsesPtrace = false;
  ProcessResult Result =
      runTracedProcess(Spec, Trace, Layout.WorkspaceDirectory);
  if (Result.isSuccess())
    return Result;
  // Make trusts the partial output of a failed command.
  std::vector<size_t> FailedJobs;
  for (size_t Job = FirstJob; Job < Trace.Jobs.size(); ++Job)
    if (Trace.Jobs[Job].HasFailed)
      FailedJobs.push_back(Job);
  markStale(JobGraph(Trace).findDerivedFiles(FailedJobs));
  for (size_t Job : FailedJobs)
    if (Trace.Jobs[Job].RunsCompiler)
      Trace.Jobs[Job] = {};
  if (!Trace.UsesPtrace)
    return Result;
  IsTracing = false;
  return runStep(Spec);
}

void BuildRecord::saveRecord(bool ShouldPersist) {
  compactTrace(State.Trace);
  State.Inputs =
      recordInputs(State.Trace, {Layout, false, Command, StartTime}, States);
  State.Variables = hashVariables();
  State.OutputStamps.clear();
  for (const TracedJob &Job : State.Trace.Jobs)
    for (uint32_t Index : Job.Writes)
      if (const std::string &Path = State.Trace.Files[Index].Path;
          isWithinDirectory(Path, Layout.WorkspaceDirectory) &&
          !Path.contains("/.git/"))
        if (std::string Stamp = getOutputStamp(Path); !Stamp.empty())
          State.OutputStamps[Index] = std::move(Stamp);
  if (ShouldPersist)
    writeFile(File, serializeWithChecksum(State, getProgramVersion()));
}

} // namespace fire
