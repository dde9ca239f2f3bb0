#include "campaign/Selection.h"

#include <gtest/gtest.h>
#include <set>

namespace fire {
namespace {

TEST(Selection, AssignsEachExperimentToOneShard) {
  for (unsigned Count = 1; Count < 8; ++Count) {
    std::multiset<std::string> AssignedIds;
    for (unsigned Number = 1; Number <= Count; ++Number) {
      std::vector<PlannedExperiment> Experiments;
      Experiments.reserve(50);
      for (int I = 0; I < 50; ++I)
        Experiments.push_back({std::to_string(I)});
      applySelection(
          Experiments,
          {.ShardText = fmt::format("{}/{}", Number, Count), .SampleSize = 20},
          7);
      for (const PlannedExperiment &Entry : Experiments)
        AssignedIds.insert(Entry.Id);
    }
    EXPECT_EQ(AssignedIds.size(), 20U);
    EXPECT_EQ(std::set(AssignedIds.begin(), AssignedIds.end()).size(), 20U);
  }
}

TEST(CampaignOptions, RoundTripsThroughSerialization) {
  CampaignOptions Original{
      .TestCommand = "a\nb", .Files = {"x", "y"}, .Seed = 9},
      Restored;
  Restored.deserializeOptions(Original.serializeOptions());
  EXPECT_EQ(Restored.TestCommand, Original.TestCommand);
  EXPECT_EQ(Restored.Files, Original.Files);
  EXPECT_EQ(Restored.Seed, 9U);
}

} // namespace
} // namespace fire
