#include "detect/Tricorder.h"
#include "monitor/Csv.h"

#include <gtest/gtest.h>
#include <zlib.h>

#include <algorithm>
#include <map>
#include <random>
#include <valarray>

using namespace fire::detect;
using Rows = std::vector<std::vector<double>>;

static Rows computePathLengths(const Tree &Input) {
  // For each leaf, the distance to each of its ancestors.
  std::vector<std::map<size_t, double>> AncestorDistances(Input.LeafCount);
  Rows Lengths(Input.LeafCount);
  for (size_t I = 0; I < Input.LeafCount; ++I) {
    AncestorDistances[I][I] = 0;
    for (auto [Child, Parent, Length] : Input.Edges)
      if (AncestorDistances[I].contains(Child))
        AncestorDistances[I][Parent] = AncestorDistances[I][Child] + Length;
    for (size_t J = 0; J < I; ++J)
      for (auto [Node, Length] : AncestorDistances[I])
        if (Lengths[I].size() == J && AncestorDistances[J].contains(Node))
          Lengths[I].push_back(Length + AncestorDistances[J][Node]);
  }
  return Lengths;
}

static Tree makeRandomTree(std::mt19937 &Rng, size_t LeafCount) {
  Tree RandomTree{LeafCount};
  std::vector<size_t> Roots(LeafCount);
  std::iota(Roots.begin(), Roots.end(), 0);
  std::uniform_real_distribution<double> Length(0.05, 1);
  for (size_t NextNode = LeafCount; Roots.size() > 1;
       Roots.push_back(NextNode++)) {
    std::ranges::shuffle(Roots, Rng);
    for (int Side = 0; Side < 2; ++Side, Roots.pop_back())
      RandomTree.Edges.push_back({Roots.back(), NextNode, Length(Rng)});
  }
  return RandomTree;
}

static std::string makeRandomDigits(std::mt19937 &Rng, size_t Count) {
  std::string Text;
  while (Text.size() < Count)
    Text += std::to_string(Rng() % 500) + ";";
  return Text;
}

TEST(Damicore, NeighbourJoiningRecoversRandomTrees) {
  std::mt19937 Rng(1);
  for (size_t LeafCount = 3; LeafCount < 25; ++LeafCount) {
    Rows Expected = computePathLengths(makeRandomTree(Rng, LeafCount)),
         Actual = computePathLengths(joinNeighbours(Expected));
    for (size_t I = 0; I < LeafCount; ++I)
      for (size_t J = 0; J < I; ++J)
        EXPECT_NEAR(Actual[I][J], Expected[I][J], 1e-6);
  }
}

TEST(Damicore, SeparatesDistantGroups) {
  Rows Matrix(6);
  for (size_t I = 0; I < 6; ++I)
    for (size_t J = 0; J < I; ++J)
      Matrix[I].push_back(I % 3 == J % 3 ? 1 : 9);
  std::vector<size_t> Clusters = findClusters(joinNeighbours(Matrix));
  EXPECT_EQ(Clusters, (std::vector<size_t>{0, 1, 2, 0, 1, 2}));
}

/// Reference implementation of Fast Newman: merges the two clusters that
/// increase modularity most, recomputing it for each candidate.
static std::vector<size_t> findClustersNaively(const Tree &Input) {
  std::valarray<double> Weights(Input.Edges.size());
  for (size_t I = 0; I < Weights.size(); ++I)
    Weights[I] = 1 / Input.Edges[I].Length;
  std::valarray<double> CentredWeights =
      Weights - Weights.sum() / Weights.size();
  Weights =
      (Weights - Weights.min()) /
          std::sqrt((CentredWeights * CentredWeights).sum() / Weights.size()) +
      1.0;
  Weights /= Weights.sum();
  auto ComputeModularity = [&](const std::vector<size_t> &Cluster) {
    std::valarray<double> Degrees(Cluster.size());
    double InternalWeight = 0;
    for (size_t I = 0; I < Weights.size(); ++I) {
      size_t A = Cluster[Input.Edges[I].Child],
             B = Cluster[Input.Edges[I].Parent];
      InternalWeight += A == B ? Weights[I] : 0;
      Degrees[A] += Weights[I] / 2;
      Degrees[B] += Weights[I] / 2;
    }
    return InternalWeight - (Degrees * Degrees).sum();
  };
  std::vector<size_t> BestPartition(Input.getNodeCount()), Current;
  std::iota(BestPartition.begin(), BestPartition.end(), 0);
  while (std::exchange(Current, BestPartition) != BestPartition)
    for (const Tree::Edge &Edge : Input.Edges) {
      std::vector<size_t> MergedPartition = Current;
      std::ranges::replace(MergedPartition, Current[Edge.Child],
                           Current[Edge.Parent]);
      if (ComputeModularity(MergedPartition) > ComputeModularity(BestPartition))
        BestPartition = MergedPartition;
    }
  return BestPartition;
}

TEST(Damicore, ClustersMatchReferenceImplementation) {
  std::mt19937 Rng(4);
  for (size_t LeafCount = 4; LeafCount < 16; ++LeafCount) {
    Tree RandomTree = makeRandomTree(Rng, LeafCount);
    std::vector<size_t> Actual = findClusters(RandomTree),
                        Expected = findClustersNaively(RandomTree);
    for (size_t I = 0; I < LeafCount; ++I)
      for (size_t J = 0; J < I; ++J)
        EXPECT_EQ(Actual[I] == Actual[J], Expected[I] == Expected[J])
            << LeafCount;
  }
}

TEST(Damicore, NewickQuotesNames) {
  EXPECT_EQ(toNewick(joinNeighbours(Rows{{}, {3}, {4, 5}}), {"a", "b's", "c,"}),
            "('a':1,'b''s':2,'c,':3);\n");
}

TEST(Distance, MatchesCompressingConcatenatedPairs) {
  std::mt19937 Rng(2);
  std::vector<std::string> Texts;
  for (size_t Size : {5, 300, 6000, 90000, 6000})
    Texts.push_back(makeRandomDigits(Rng, Size));
  auto GetZlibSize = [](const std::string &Text) {
    uLongf Size = compressBound(Text.size());
    std::vector<Bytef> CompressedBytes(Size);
    compress2(CompressedBytes.data(), &Size,
              reinterpret_cast<const Bytef *>(Text.data()), Text.size(), 6);
    return static_cast<double>(Size);
  };
  DistanceMatrix Matrix(Compressor::Zlib);
  Matrix.addTexts(std::span(Texts).first(3));
  Matrix.addTexts(std::span(Texts).subspan(3));
  for (size_t I = 0; I < Texts.size(); ++I)
    for (size_t J = 0; J < I; ++J) {
      double A = GetZlibSize(Texts[J]), B = GetZlibSize(Texts[I]);
      EXPECT_DOUBLE_EQ(Matrix.getRows()[I][J],
                       (GetZlibSize(Texts[J] + Texts[I]) - std::min(A, B)) /
                           std::max(A, B));
    }
}

TEST(Distance, PpmdSizeExcludesArchiveMetadata) {
  std::mt19937 Rng(3);
  EXPECT_LT(computeCompressedSize(Compressor::Ppmd, std::string(1000, 'a')),
            30U);
  std::string A = makeRandomDigits(Rng, 4000), B = makeRandomDigits(Rng, 4000);
  DistanceMatrix Matrix(Compressor::Ppmd);
  Matrix.addTexts(std::vector{A, A, B});
  EXPECT_LT(Matrix.getRows()[1][0], 0.5);
  EXPECT_GT(Matrix.getRows()[2][0], 0.8);
}

TEST(Tricorder, NormalisesCsvDialects) {
  EXPECT_EQ(
      formatTricorderText(fire::monitor::parseCsv(
          "io-ops\ttime\trss\tcpu\r\n0,0\t1\t10530816\t67\r\n", "run.csv")),
      "67.0;10530816;0\n");
}
