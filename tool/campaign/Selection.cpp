#include "campaign/Selection.h"

#include "campaign/Git.h"
#include "support/Hash.h"
#include "support/Parallel.h"
#include "support/Units.h"

#include <algorithm>
#include <map>
#include <set>

namespace fire {

std::vector<Option> Selection::getOptions() {
  return {{"--since", &SinceReference,
           "Only lines changed since this Git reference"},
          {"--sample", &SampleSize,
           "Only a random sample of this many experiments"},
          {"--shard", &ShardText, "Only shard K/N of the experiments"}};
}

void Selection::validateOptions() const {
  if (SampleSize == 0U)
    throwError("--sample: the value must be at least 1, not 0");
  if (!ShardText.empty())
    parseShard(ShardText);
  if (SinceReference.starts_with('-'))
    throwError("--since: '{}' is not a Git reference", SinceReference);
  if (MarginText.empty())
    return;
  if (double Margin = parsePercent(MarginText); Margin <= 0 || Margin >= 0.5)
    throwError("--margin: the value must be above 0% and below 50%, not '{}'",
               MarginText);
  if (SampleSize || !ShardText.empty())
    throwError("--margin determines the sample size at run time, so it cannot "
               "be combined with --sample or --shard");
}

std::vector<PlannedExperiment>
planExperiments(const std::vector<Fault> &Faults,
                const std::vector<std::string> &Workloads) {
  std::vector<PlannedExperiment> Experiments;
  Experiments.reserve(Faults.size() * Workloads.size());
  for (const Fault &Candidate : Faults)
    for (size_t I = 0; I < Workloads.size(); ++I)
      Experiments.push_back({Workloads.size() == 1 || Workloads[I].empty()
                                 ? Candidate.Id
                                 : makeId(Candidate.Id + ' ' + Workloads[I]),
                             &Candidate, I});
  return Experiments;
}

static LineRanges parseHunks(const std::string &Diff) {
  LineRanges Ranges;
  for (size_t Offset = 0; (Offset = Diff.find("\n@@ -", Offset)) != Diff.npos;
       ++Offset) {
    char *End = nullptr;
    unsigned FirstLine = strtoul(&Diff[Diff.find('+', Offset)], &End, 10);
    unsigned Count = *End == ',' ? strtoul(End + 1, nullptr, 10) : 1;
    if (Count)
      Ranges.emplace_back(FirstLine, FirstLine + Count - 1);
  }
  return Ranges;
}

void Selection::findChangedLines(const fs::path &Root) {
  if (SinceReference.empty())
    return;
  GitChanges Diff = findChanges(Root, SinceReference);
  for (const std::string &File : Diff.listUntrackedFiles())
    ChangedLines[File] = {{0, UINT32_MAX}};
  std::set<std::string> ChangedFiles = Diff.listChangedFiles("AMTU");
  std::vector<std::pair<const std::string *, LineRanges *>> Sources;
  Sources.reserve(ChangedFiles.size());
  for (const std::string &File : ChangedFiles)
    Sources.emplace_back(&File, &ChangedLines[File]);
  runParallel(Sources.size(), 4, [&](size_t Index, size_t) {
    *Sources[Index].second = parseHunks(
        runGit(Root, {"diff", "-U0", "--inter-hunk-context=0", "--no-color",
                      "--no-ext-diff", "--no-textconv", "--text",
                      Diff.BaseCommit, "--", *Sources[Index].first}));
  });
}

void filterChangedFaults(std::vector<Fault> &Faults, const Selection &Filter) {
  auto IsChanged = [&](const FaultPart &Part) {
    const Site &FaultSite = *Part.FaultSite;
    auto It = Filter.ChangedLines.find(FaultSite.File);
    return It != Filter.ChangedLines.end() &&
           std::ranges::any_of(It->second, [&](const auto &Range) {
             return FaultSite.Line <= Range.second &&
                    std::max(FaultSite.Line, FaultSite.EndLine) >= Range.first;
           });
  };
  std::erase_if(Faults, [&](const Fault &Candidate) {
    return std::ranges::none_of(Candidate.Parts, IsChanged);
  });
}

void shuffleExperiments(std::vector<PlannedExperiment> &Experiments,
                        uint64_t Seed) {
  std::vector<std::pair<uint64_t, size_t>> Order(Experiments.size());
  for (size_t I = 0; I < Experiments.size(); ++I)
    Order[I] = {
        computeStableHash(fmt::format("{} {}", Seed, Experiments[I].Id)), I};
  std::ranges::sort(Order);
  std::vector<PlannedExperiment> ShuffledExperiments;
  ShuffledExperiments.reserve(Experiments.size());
  for (const auto &[Hash, I] : Order)
    ShuffledExperiments.push_back(std::move(Experiments[I]));
  Experiments = std::move(ShuffledExperiments);
}

void applySelection(std::vector<PlannedExperiment> &Experiments,
                    const Selection &Filter, uint64_t Seed) {
  if (Filter.isSampled())
    shuffleExperiments(Experiments, Seed);
  Experiments.resize(std::min<uint64_t>(
      Experiments.size(), Filter.SampleSize.value_or(UINT64_MAX)));
  if (Filter.ShardText.empty())
    return;
  // Adjacent experiments have similar costs, so round-robin assignment balances
  // the shards.
  Shard CurrentShard = parseShard(Filter.ShardText);
  std::vector<PlannedExperiment> ShardExperiments;
  for (size_t I = CurrentShard.Number - 1; I < Experiments.size();
       I += CurrentShard.Count)
    ShardExperiments.push_back(std::move(Experiments[I]));
  Experiments = std::move(ShardExperiments);
}

} // namespace fire
