// Stores the inputs that `fire merge` requires to be equal in all shards.
// Shards may run on different machines, so system files and variables are left
// out.
#pragma once

#include "campaign/CampaignInputs.h"
#include "results/Store.h"

namespace fire {

/// Writes the metadata that results/Merge.h describes.
void saveShardIdentity(const CampaignInputs &Inputs,
                       const WorkspaceLayout &Layout, Store &ResultStore);

} // namespace fire
