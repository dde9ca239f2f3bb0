#include "results/Merge.h"

#include "support/Error.h"
#include "support/Text.h"
#include "support/Units.h"

#include <fmt/format.h>
#include <set>

namespace fire {

/// Returns the name of an input that differs; empty if none does.
static std::string findDifferentInput(const Store &First, const Store &Second) {
  auto LoadBoth = [&](const char *Prefix) {
    return std::pair(First.getMetadataByPrefix(Prefix),
                     Second.getMetadataByPrefix(Prefix));
  };
  auto [FirstFiles, SecondFiles] = LoadBoth(ShardFilePrefix);
  for (const auto &[Name, Mark] : First.getMetadataByPrefix(ShardReadPrefix))
    if (FirstFiles[Name] != SecondFiles[Name])
      return Name;
  auto [FirstExternal, SecondExternal] = LoadBoth(ShardExternalPrefix);
  for (const auto &[Path, Hash] : FirstExternal)
    if (SecondExternal.contains(Path) && SecondExternal[Path] != Hash)
      return Path;
  auto [FirstVariables, SecondVariables] = LoadBoth(ShardVariablePrefix);
  for (const auto &[Name, Hash] : FirstVariables)
    if (SecondVariables[Name] != Hash)
      return "the variable " + Name;
  return "";
}

static void checkShards(const std::vector<std::string> &Directories,
                        const std::vector<Store> &Shards) {
  std::map<unsigned, std::string> DirectoryByShard;
  unsigned ShardCount = 0;
  for (size_t I = 0; I < Shards.size(); ++I) {
    Results ShardResults = Shards[I].loadResults(false);
    if (ShardResults.Shard.empty())
      throwError("{}: not a shard; create shards with `fire run --shard K/N`",
                 Directories[I]);
    Shard ParsedShard = parseShard(ShardResults.Shard);
    if (Shards[I].getMetadata("campaign") != Shards[0].getMetadata("campaign"))
      throwError(
          "{}: a shard of another campaign than {}: their sources, faults, "
          "tests, sample or seed differ",
          Directories[I], Directories[0]);
    if (!ShardResults.Failure.empty())
      throwError("{}: the last run of shard {} failed: {}", Directories[I],
                 ShardResults.Shard, ShardResults.Failure);
    for (const std::string &Name : {findDifferentInput(Shards[0], Shards[I]),
                                    findDifferentInput(Shards[I], Shards[0])})
      if (!Name.empty())
        throwError("{}: a shard of another campaign than {}: {} differs",
                   Directories[I], Directories[0], Name);
    if (ShardCount && ParsedShard.Count != ShardCount)
      throwError("{}: shard {} is from another campaign, because {} has a "
                 "shard count of {}",
                 Directories[I], ShardResults.Shard, Directories[0],
                 ShardCount);
    ShardCount = ParsedShard.Count;
    if (auto [It, Inserted] =
            DirectoryByShard.emplace(ParsedShard.Number, Directories[I]);
        !Inserted)
      throwError("{}: shard {} duplicates {}", Directories[I],
                 ShardResults.Shard, It->second);
    if (ShardResults.Experiments.size() < ShardResults.PlannedCount)
      throwError(
          "{}: shard {} is unfinished, with {} of {} experiments; run it again",
          Directories[I], ShardResults.Shard, ShardResults.Experiments.size(),
          ShardResults.PlannedCount);
  }
  std::vector<std::string> MissingShards;
  for (unsigned Number = 1; Number <= ShardCount; ++Number)
    if (!DirectoryByShard.contains(Number))
      MissingShards.push_back(fmt::format("{}/{}", Number, ShardCount));
  if (!MissingShards.empty())
    throwError("missing shard {}", fmt::join(MissingShards, ", "));
}

void mergeShards(const std::vector<std::string> &Directories,
                 Store &MergedStore) {
  std::vector<Store> Shards;
  std::set<std::string> Notes;
  uint64_t PlannedCount = 0, ReusedCount = 0;
  for (const std::string &Directory : Directories) {
    const Store &ShardStore =
        Shards.emplace_back(Store::openForReading(Directory));
    for (const std::string &Note :
         splitList(ShardStore.getMetadata("notes"), '\n'))
      Notes.insert(Note);
    PlannedCount +=
        strtoull(ShardStore.getMetadata("planned").c_str(), nullptr, 10);
    ReusedCount +=
        strtoull(ShardStore.getMetadata("reused").c_str(), nullptr, 10);
  }
  checkShards(Directories, Shards);
  MergedStore.runTransaction([&] {
    MergedStore.mergeStores(Shards);
    for (const char *Prefix : {"input", "shard", "request"})
      MergedStore.deleteMetadataByPrefix(Prefix);
    MergedStore.setMetadata("planned", std::to_string(PlannedCount));
    MergedStore.setMetadata("reused", std::to_string(ReusedCount));
    MergedStore.setMetadata("notes", fmt::format("{}", fmt::join(Notes, "\n")));
  });
}

} // namespace fire
