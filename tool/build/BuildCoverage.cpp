#include "build/BuildCoverage.h"

#include "abi/Control.h"
#include "support/MappedFile.h"
#include "support/Serialization.h"

#include <algorithm>
#include <set>
#include <span>

namespace fire {

constexpr uint64_t TableSize = 1 << 20;
constexpr const char *SiteIdsName = "build-time-sites";

fs::path getBuildCoveragePath(const fs::path &StateDirectory) {
  return StateDirectory / "control";
}

/// Sorted.
static std::vector<uint64_t> loadSiteIds(const fs::path &StateDirectory) {
  return deserializeWithChecksum<std::vector<uint64_t>>(
      readOptionalFile(StateDirectory / SiteIdsName), "");
}

void startBuildCoverage(const fs::path &StateDirectory) {
  finishBuildCoverage(StateDirectory);
  fs::path Path = getBuildCoveragePath(StateDirectory);
  writeFile(Path, serializeValue(FireControl{.Version = FireControlVersion,
                                             .CoverageTableSize = TableSize,
                                             .IsForBuild = 1}));
  fs::resize_file(Path, sizeof(FireControl) + TableSize * sizeof(uint64_t));
}

void finishBuildCoverage(const fs::path &StateDirectory) {
  fs::path Path = getBuildCoveragePath(StateDirectory);
  if (!fs::exists(Path))
    return;
  MappedFile File(Path);
  const auto *Control =
      reinterpret_cast<const FireControl *>(File.getBytes().data());
  if (Control->AttachCount) {
    std::set<uint64_t> SiteIds(std::from_range, loadSiteIds(StateDirectory));
    for (uint64_t Entry :
         std::span(reinterpret_cast<const uint64_t *>(Control + 1), TableSize))
      if (Entry & FireWouldDiffer)
        SiteIds.insert(Entry >> FireCoverageFlagBits);
    writeFile(StateDirectory / SiteIdsName,
              serializeWithChecksum(std::vector(std::from_range, SiteIds), ""));
  }
  fs::remove(Path);
}

void markBuildTimeSites(const fs::path &StateDirectory, SiteList &Sites) {
  std::vector<uint64_t> SiteIds = loadSiteIds(StateDirectory);
  for (Site &FaultSite : Sites.Sites)
    if (std::ranges::binary_search(SiteIds, parseId(FaultSite.Id)))
      FaultSite.Traits |= RunsBeforeTests;
}

} // namespace fire
