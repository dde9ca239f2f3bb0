// Merges the shards of one campaign.
#pragma once

#include "results/Store.h"

namespace fire {

/// The metadata that identifies the inputs of a shard. Each prefix is followed
/// by a name. A project file has a hash, and is marked if it was read. An
/// external file or a variable has a hash only if it was read.
inline constexpr const char *ShardInputPrefix = "input ",
                            *ShardFilePrefix = "input file ",
                            *ShardReadPrefix = "input read ",
                            *ShardExternalPrefix = "input external ",
                            *ShardVariablePrefix = "input variable ";

/// Throws if the shards belong to different campaigns, or if any is missing or
/// unfinished.
void mergeShards(const std::vector<std::string> &Directories,
                 Store &MergedStore);

} // namespace fire
