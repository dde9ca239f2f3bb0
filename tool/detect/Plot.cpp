#include "detect/Plot.h"

#include <fmt/core.h>

namespace fire::detect {

page::Tree plotClustering(const Clustering &RunClustering,
                          const std::vector<std::string> &Names,
                          size_t TestRunCount, const char *OldSeries,
                          const char *NewSeries) {
  page::Tree Dendrogram{"DAMICORE clustering of the runs"};
  size_t Count = RunClustering.JoinTree.LeafCount;
  for (size_t I = 0; I < Count; ++I)
    Dendrogram.Leaves.push_back(
        {fmt::format("cluster {}: {}", RunClustering.Clusters[I] + 1, Names[I]),
         I + TestRunCount < Count ? OldSeries : NewSeries});
  for (const Tree::Edge &Edge : RunClustering.JoinTree.Edges)
    Dendrogram.Edges.emplace_back(Edge.Child, Edge.Parent);
  return Dendrogram;
}

} // namespace fire::detect
