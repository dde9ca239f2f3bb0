// Plots a DAMICORE clustering as a dendrogram.
#pragma once

#include "detect/Tricorder.h"
#include "page/Chart.h"

namespace fire::detect {

/// \p Names has one element per leaf. The last \p TestRunCount leaves get the
/// colour of \p NewSeries, and the others that of \p OldSeries.
page::Tree plotClustering(const Clustering &RunClustering,
                          const std::vector<std::string> &Names,
                          size_t TestRunCount, const char *OldSeries,
                          const char *NewSeries);

} // namespace fire::detect
