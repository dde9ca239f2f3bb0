// Plots overlaid profiles, one chart per column.
#pragma once

#include "monitor/Profile.h"
#include "page/Chart.h"

#include <span>

namespace fire::monitor {

/// Runs that share a name and a colour. They all have the same columns.
struct RunGroup {
  std::string Name;
  std::span<const Profile> Runs;
};

/// Omits the columns whose values are all 0.
std::vector<page::Chart> plotProfiles(const std::vector<RunGroup> &Groups);

} // namespace fire::monitor
