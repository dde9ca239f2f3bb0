// The second and third steps of DAMICORE: builds a tree from a distance matrix,
// and partitions the tree into clusters.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace fire::detect {

/// An unrooted tree. The leaves are the first nodes.
struct Tree {
  struct Edge {
    size_t Child, Parent;
    double Length;
  };

  size_t LeafCount = 0;
  /// In bottom-up order. The last node is not the child of any edge.
  std::vector<Edge> Edges;
  size_t getNodeCount() const { return Edges.size() + 1; }
};

/// Neighbour joining (Saitou and Nei). Row I of \p Rows holds the distances
/// from item I to the items before it. Requires at least three rows.
Tree joinNeighbours(std::span<const std::vector<double>> Rows);

/// Fast Newman over all nodes, cut at the highest modularity. Returns the
/// cluster of each leaf, numbered from 0 in order of appearance.
std::vector<size_t> findClusters(const Tree &JoinTree);

std::string toNewick(const Tree &JoinTree,
                     const std::vector<std::string> &Names);

} // namespace fire::detect
