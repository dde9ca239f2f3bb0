// fire merge: merges the shards of a campaign.
#include "results/Merge.h"
#include "cli/Gate.h"
#include "report/Text.h"
#include "support/Registry.h"

namespace fire {
namespace {

std::vector<std::string> ShardDirectories;
std::string OutputDirectory = ".fire";
ScoreGate Gate;

ExitCode runMergeCommand() {
  Gate.validateMinScore();
  for (const std::string &Directory : ShardDirectories)
    if (std::error_code IgnoredError;
        fs::equivalent(Directory, OutputDirectory, IgnoredError))
      throwError(
          "{}: is one of the shards; specify another directory with --results",
          Directory);
  Store MergedStore = Store::openForWriting(OutputDirectory);
  mergeShards(ShardDirectories, MergedStore);
  Results MergedResults = MergedStore.loadResults(false);
  printSummary(MergedResults);
  suggestHtmlReport(OutputDirectory);
  return Gate.checkResults(MergedResults);
}

const Registration<Command> MergeCommand(
    {"merge",
     "Merge the shards of a campaign",
     "fire merge shard-1 shard-2 shard-3 --results all",
     {{"DIR", &ShardDirectories, "The results directory of each shard", true},
      {"--results", &OutputDirectory, "The directory for the merged results"},
      Gate.getOption()},
     runMergeCommand});

} // namespace
} // namespace fire
