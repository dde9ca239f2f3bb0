#include "campaign/ShardIdentity.h"

#include "inputs/Variables.h"
#include "mirror/SourceMirror.h"
#include "results/Merge.h"

#include <algorithm>

namespace fire {

/// Hidden directories hold each user's configuration and caches.
static bool isMachineFile(const fs::path &Path) {
  constexpr auto SystemDirectories =
      std::to_array<const char *>({"/usr", "/lib", "/lib64", "/bin", "/sbin",
                                   "/etc", "/run", "/var/lib", "/var/cache"});
  return Path.native().contains("/.") || Path.extension() == ".pyc" ||
         std::ranges::any_of(SystemDirectories, [&](const char *Directory) {
           return isWithinDirectory(Path, Directory);
         });
}

void saveShardIdentity(const CampaignInputs &Inputs,
                       const WorkspaceLayout &Layout, Store &ResultStore) {
  std::map<std::string, std::string> Metadata;
  bool IsComplete = true;
  auto AddRecord = [&](const InputRecord &Record) {
    IsComplete &= Record.IncompleteReason.empty();
    for (const std::string &Name : findProjectVariables(Record))
      Metadata[ShardVariablePrefix + Name] =
          std::to_string(Inputs.Variables.at(Name));
    for (const FileInput &Input : Record.Files)
      if (Input.Origin == InputOrigin::Project)
        Metadata[ShardReadPrefix +
                 fs::path(Input.Path)
                     .lexically_relative(Layout.SnapshotDirectory)
                     .native()] = "yes";
      else if (Input.Origin == InputOrigin::External && Input.StatHash &&
               !isMachineFile(Input.Path))
        Metadata[ShardExternalPrefix + Input.Path] =
            std::to_string(Input.StateHash);
  };
  AddRecord(Inputs.Build);
  std::ranges::for_each(Inputs.Records, AddRecord);
  for (const auto &[Name, Hash] : Inputs.ProjectFiles) {
    Metadata[ShardFilePrefix + Name] = std::to_string(Hash);
    if (!IsComplete)
      Metadata[ShardReadPrefix + Name] = "yes";
  }
  for (const auto &[Name, Value] : Metadata)
    ResultStore.setMetadata(Name, Value);
}

} // namespace fire
