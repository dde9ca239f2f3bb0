#include "detect/Damicore.h"

#include "support/Statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace fire::detect {

Tree joinNeighbours(std::span<const std::vector<double>> Rows) {
  const size_t Count = Rows.size();
  std::vector<std::vector<double>> Table(Count, std::vector<double>(Count));
  std::vector<double> Sums(Count);
  for (size_t I = 0; I < Count; ++I)
    for (size_t J = 0; J < I; ++J) {
      Table[I][J] = Table[J][I] = Rows[I][J];
      Sums[I] += Rows[I][J];
      Sums[J] += Rows[I][J];
    }
  // The unjoined nodes occupy the first ActiveCount indices of Table.
  std::vector<size_t> Nodes(Count);
  std::iota(Nodes.begin(), Nodes.end(), 0);
  Tree JoinTree{Count};
  size_t NextNode = Count;
  for (size_t ActiveCount = Count; ActiveCount > 2; --ActiveCount) {
    size_t A = 0, B = 1;
    double MinQ = INFINITY, OtherCount = ActiveCount - 2;
    for (size_t J = 1; J < ActiveCount; ++J)
      for (size_t I = 0; I < J; ++I)
        if (double Q = OtherCount * Table[J][I] - Sums[I] - Sums[J]; Q < MinQ)
          std::tie(MinQ, A, B) = std::tuple(Q, I, J);

    double PairDistance = Table[A][B];
    double DistanceToA = (PairDistance + (Sums[A] - Sums[B]) / OtherCount) / 2;
    JoinTree.Edges.push_back({Nodes[A], NextNode, DistanceToA});
    JoinTree.Edges.push_back({Nodes[B], NextNode, PairDistance - DistanceToA});
    // The new node takes index A, and the last node moves to index B.
    Nodes[A] = NextNode++;
    Sums[A] = 0;
    for (size_t K = 0; K < ActiveCount; ++K) {
      if (K == A || K == B)
        continue;
      double OldDistance = Table[A][K] + Table[B][K],
             NewDistance = (OldDistance - PairDistance) / 2;
      Table[A][K] = Table[K][A] = NewDistance;
      Sums[K] += NewDistance - OldDistance;
      Sums[A] += NewDistance;
    }
    size_t LastIndex = ActiveCount - 1;
    Nodes[B] = Nodes[LastIndex];
    Sums[B] = Sums[LastIndex];
    for (size_t K = 0; K < LastIndex; ++K)
      Table[B][K] = Table[K][B] = K == B ? 0 : Table[LastIndex][K];
  }
  JoinTree.Edges.push_back(
      {std::min(Nodes[0], Nodes[1]), NextNode - 1, Table[0][1]});
  return JoinTree;
}

/// Shorter edges get larger weights. The minimum weight is 1.
static std::vector<double> computeEdgeWeights(const Tree &JoinTree) {
  std::vector<double> Weights;
  Weights.reserve(JoinTree.Edges.size());
  for (const Tree::Edge &Edge : JoinTree.Edges)
    Weights.push_back(1 /
                      (std::abs(Edge.Length) < 1e-12 ? 1e-12 : Edge.Length));
  double Mean = computeMean(Weights);
  double Variance = 0, MinWeight = std::ranges::min(Weights);
  for (double Weight : Weights)
    Variance += (Weight - Mean) * (Weight - Mean) / Weights.size();
  for (double &Weight : Weights)
    Weight =
        1 + (Variance > 0 ? (Weight - MinWeight) / std::sqrt(Variance) : 0);
  return Weights;
}

std::vector<size_t> findClusters(const Tree &JoinTree) {
  std::vector<double> Weights = computeEdgeWeights(JoinTree);
  double Total = 2 * std::reduce(Weights.begin(), Weights.end());
  std::vector<double> Degree(JoinTree.getNodeCount());
  for (size_t I = 0; I < Weights.size(); ++I) {
    Degree[JoinTree.Edges[I].Child] += Weights[I];
    Degree[JoinTree.Edges[I].Parent] += Weights[I];
  }
  std::vector<size_t> Cluster(JoinTree.getNodeCount());
  std::iota(Cluster.begin(), Cluster.end(), 0);
  // Two clusters of a tree share at most one edge, and the gain of merging them
  // only decreases as they grow. Modularity is therefore maximal when no merge
  // has a positive gain.
  while (true) {
    double MaxGain = 0;
    size_t MergeTarget = 0, MergeSource = 0;
    for (size_t I = 0; I < Weights.size(); ++I) {
      size_t A = Cluster[JoinTree.Edges[I].Child];
      size_t B = Cluster[JoinTree.Edges[I].Parent];
      double Gain = Weights[I] - Degree[A] * Degree[B] / Total;
      if (A != B && Gain > MaxGain)
        std::tie(MaxGain, MergeTarget, MergeSource) = std::tuple(Gain, A, B);
    }
    if (MergeTarget == MergeSource)
      break;
    Degree[MergeTarget] += Degree[MergeSource];
    std::ranges::replace(Cluster, MergeSource, MergeTarget);
  }

  Cluster.resize(JoinTree.LeafCount);
  std::map<size_t, size_t> DenseIds;
  for (size_t &ClusterId : Cluster)
    ClusterId = DenseIds.try_emplace(ClusterId, DenseIds.size()).first->second;
  return Cluster;
}

std::string toNewick(const Tree &JoinTree,
                     const std::vector<std::string> &Names) {
  std::vector<std::string> Subtrees(JoinTree.getNodeCount());
  auto FormatNode = [&](size_t Node) {
    if (Node >= JoinTree.LeafCount)
      return std::move(Subtrees[Node]) + ")";
    std::string QuotedName = "'";
    for (char C : Names[Node])
      QuotedName.append(C == '\'' ? 2 : 1, C);
    return QuotedName + "'";
  };
  for (auto [Child, Parent, Length] : JoinTree.Edges)
    Subtrees[Parent] +=
        fmt::format("{}{}:{}", Subtrees[Parent].empty() ? '(' : ',',
                    FormatNode(Child), Length);
  return FormatNode(JoinTree.getNodeCount() - 1) + ";\n";
}

} // namespace fire::detect
