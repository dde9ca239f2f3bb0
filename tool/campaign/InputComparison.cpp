#include "campaign/InputComparison.h"

#include "inputs/RecordInputs.h"
#include "inputs/Variables.h"
#include "support/SourceNames.h"

#include <algorithm>
#include <ranges>

namespace fire {
namespace {

/// A fault can make a test open a file that its golden run did not. Experiments
/// are not traced, so a changed data file counts as an input of a test whose
/// files name it, or that reads a file of the same type beside it.
class DataFileChanges {
public:
  DataFileChanges(const CampaignInputs &Recorded, const CampaignInputs &Current,
                  const fs::path &SnapshotDirectory) {
    std::vector<std::pair<std::string, uint64_t>> Differences;
    std::ranges::set_symmetric_difference(Recorded.ProjectFiles,
                                          Current.ProjectFiles,
                                          std::back_inserter(Differences));
    std::set<std::string> Names;
    for (const fs::path Name : std::views::keys(Differences))
      if (!isSourceOrHeader(Name)) {
        Names.insert(Name.filename());
        if (Name.has_extension() || Name.has_parent_path())
          Groups.insert(getGroup(SnapshotDirectory / Name));
      }
    Search = NameSearch(std::move(Names));
  }

  bool affectsRecord(const InputRecord &Record) {
    return std::ranges::any_of(Record.Files,
                               [&](const FileInput &Input) {
                                 return !Groups.empty() && Input.StatHash &&
                                        Groups.contains(getGroup(Input.Path));
                               }) ||
           !Search.findNames(Record, false).empty();
  }

private:
  static fs::path getGroup(const fs::path &File) {
    return File.parent_path() / File.extension();
  }

  std::set<fs::path> Groups;
  NameSearch Search{{}};
};

enum class RecordStatus { Changed, Rebuilt, Unchanged };

} // namespace

InputComparison compareInputs(const CampaignInputs &Recorded,
                              const CampaignInputs &Current,
                              const std::vector<TestSuite> &Suites,
                              const WorkspaceLayout &Layout,
                              FileStates &States) {
  if (Recorded.Settings != Current.Settings)
    return {};
  VariableComparison Variables(Recorded.Variables);
  auto GetStatus = [&](const InputRecord &Record) {
    if (!Record.IncompleteReason.empty())
      return RecordStatus::Changed;
    std::vector<FileInput> Files = States.findChangedFiles(Record);
    if (std::ranges::any_of(Files,
                            [](const FileInput &Input) {
                              return Input.Origin != InputOrigin::Product;
                            }) ||
        !Variables.findChangedVariables(Record).empty())
      return RecordStatus::Changed;
    return Files.empty() ? RecordStatus::Unchanged : RecordStatus::Rebuilt;
  };
  InputComparison Comparison{Recorded.BuildSettings == Current.BuildSettings &&
                             GetStatus(Recorded.Build) ==
                                 RecordStatus::Unchanged};
  DataFileChanges DataFiles(Recorded, Current, Layout.SnapshotDirectory);
  std::vector<RecordStatus> Statuses;
  for (const InputRecord &Record : Recorded.Records) {
    RecordStatus Status = GetStatus(Record);
    // The same inputs give the same programs, apart from their sites.
    bool IsValid =
        Status == RecordStatus::Unchanged ||
        (Status == RecordStatus::Rebuilt && Comparison.IsBuildUnchanged);
    Statuses.push_back(IsValid && !DataFiles.affectsRecord(Record)
                           ? Status
                           : RecordStatus::Changed);
  }

  std::map<TestKey, std::string_view> Fingerprints;
  for (const TestSuite &Suite : Suites)
    for (const SuiteTest &Test : Suite.Tests)
      Fingerprints[{Suite.WorkloadName, Test.getName()}] =
          Test.Spec->Fingerprint;
  std::map<std::string, std::vector<std::string>> NamesBySuite;
  std::set<std::string> ChangedSuites, SuitesWithChangedFiles;
  for (const TestInputs &Test : Recorded.Tests) {
    TestKey Key{Test.Workload, Test.Name};
    NamesBySuite[Test.Workload].push_back(Test.Name);
    auto It = Fingerprints.find(Key);
    RecordStatus Status = Statuses[Test.RecordIndex];
    if (It == Fingerprints.end() || It->second != Test.Fingerprint ||
        Status == RecordStatus::Changed ||
        SuitesWithChangedFiles.contains(Test.Workload)) {
      ChangedSuites.insert(Test.Workload);
      if (Test.LeavesFiles)
        SuitesWithChangedFiles.insert(Test.Workload);
      continue;
    }
    Comparison.UnchangedTests[Key] = Test.Context;
    if (Status == RecordStatus::Unchanged)
      Comparison.CurrentRecords[Key] = &Recorded.Records[Test.RecordIndex];
  }
  for (const TestSuite &Suite : Suites)
    if (!ChangedSuites.contains(Suite.WorkloadName) &&
        std::ranges::equal(NamesBySuite[Suite.WorkloadName], Suite.Tests, {},
                           {}, &SuiteTest::getName))
      Comparison.UnchangedSuites.insert(Suite.WorkloadName);
  return Comparison;
}

std::set<std::string> describeChanges(const CampaignInputs &Recorded,
                                      const WorkspaceLayout &Layout) {
  std::set<std::string> Changes;
  FileStates States;
  VariableComparison Variables(Recorded.Variables);
  auto AddChanges = [&](const InputRecord &Record) {
    for (const std::string &Name : Variables.findChangedVariables(Record))
      Changes.insert("$" + Name);
    for (const FileInput &Input : States.findChangedFiles(Record))
      if (Input.Origin != InputOrigin::Product)
        Changes.insert(describeInput(Input, Layout));
  };
  if (!Recorded.Settings.empty())
    AddChanges(Recorded.Build);
  std::ranges::for_each(Recorded.Records, AddChanges);
  return Changes;
}

} // namespace fire
