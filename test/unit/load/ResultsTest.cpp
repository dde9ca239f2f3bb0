#include "load/results/Results.h"

#include "load/core/Random.h"
#include "support/Error.h"
#include "support/Statistics.h"

#include <gtest/gtest.h>

using namespace fire;
using namespace fire::load;

static auto getFields(const RequestStatistics &Statistics) {
  return std::tuple(Statistics.SentCount, Statistics.SuccessCount,
                    Statistics.ErrorCount, Statistics.AbandonedCount,
                    Statistics.Digest, Statistics.Latency.BucketCounts,
                    Statistics.Latency.SampleCount, Statistics.Latency.Sum,
                    Statistics.Latency.Max);
}

static auto getFields(const load::Run &Result) {
  std::vector<decltype(getFields(RequestStatistics()))> Slices{
      getFields(Result.computeTotal())};
  for (const RequestStatistics &Statistics : Result.Timeline)
    Slices.push_back(getFields(Statistics));
  return std::tuple(Slices, Result.SliceWidth, Result.Errors,
                    Result.SkippedByKind, Result.LostCount, Result.QueuedCount,
                    Result.BlockedCount, Result.ConnectionCount,
                    Result.VisitCount, Result.CpuTime, Result.Lateness.Sum,
                    Result.Elapsed);
}

static void addRequest(load::Run &Result, Random Rng) {
  Nanos Time = Rng.nextBelow(60 * Second), Latency = Rng.nextBelow(Second);
  std::string Name = Rng.nextBelow(2) ? "a" : "b";
  uint64_t Hash = Rng.nextUint64(), Outcome = Rng.nextBelow(3);
  for (RequestStatistics *Statistics :
       {&Result.getSlice(Time), &Result.Operations[Name]}) {
    ++Statistics->SentCount;
    ++(Outcome == 0   ? Statistics->SuccessCount
       : Outcome == 1 ? Statistics->ErrorCount
                      : Statistics->AbandonedCount);
    Statistics->Digest += Hash;
    Statistics->Latency.addSample(Latency);
  }
  for (uint64_t *Count :
       {&Result.LostCount, &Result.QueuedCount, &Result.BlockedCount,
        &Result.ConnectionCount, &Result.VisitCount, &Result.Errors[Name],
        &Result.SkippedByKind[Name]})
    *Count += Rng.nextBelow(3);
  Result.CpuTime += Latency;
  Result.Lateness.addSample(Latency);
  Result.Elapsed = std::max(Result.Elapsed, Time);
}

TEST(Results, MergedShardsEqualUnshardedRun) {
  for (uint64_t Seed = 0; Seed < 20; ++Seed) {
    load::Run Expected{.SliceWidth = 6 * Second};
    std::array Shards{load::Run{.Shards = {2}, .SliceWidth = 2 * Second},
                      load::Run{.Shards = {1}, .SliceWidth = 3 * Second}};
    for (uint64_t I = 0; I < 100; ++I)
      for (load::Run *Result : {&Expected, &Shards[I % 2]})
        addRequest(*Result, Random(Seed * 100 + I));
    Results LoadResults{.LoadPlan = {.ShardCount = 2}};
    LoadResults.addRun(Shards[0]);
    EXPECT_EQ(LoadResults.findMissingShard(),
              "shard 1/2 of replication 1 against ");
    EXPECT_THROW(LoadResults.addRun(Shards[0]), Error);
    LoadResults.addRun(Shards[1]);
    EXPECT_EQ(LoadResults.findMissingShard(), "");
    ASSERT_EQ(LoadResults.Runs.size(), 1U);
    EXPECT_EQ(getFields(LoadResults.Runs[0]), getFields(Expected));
  }
}

TEST(Results, ComputesMetricSeriesPerTarget) {
  Results LoadResults;
  for (auto [Target, Replication] :
       {std::pair{"old", 1U}, {"new", 1U}, {"old", 2U}}) {
    load::Run Result{.Target = Target,
                     .Replication = Replication,
                     .Shards = {1},
                     .SliceWidth = Second / 2};
    Result.getSlice(0).Latency.addSample(1'000'600 * Replication);
    Result.getSlice(Second / 2).SuccessCount = 4;
    LoadResults.addRun(Result);
  }
  std::vector<Summary> Summaries = summarizeResults(LoadResults);
  ASSERT_EQ(Summaries.size(), 2U);
  EXPECT_EQ(std::tie(Summaries[0].Target, Summaries[0].ReplicationCount),
            std::tuple("old", 2));
  EXPECT_EQ(Summaries[0].Times, (std::vector{0.25, 0.75}));
  EXPECT_EQ(Summaries[0].getSeries("throughput").Mean, (std::vector{0.0, 8.0}));
  EXPECT_DOUBLE_EQ(Summaries[1].getSeries("latency").Mean[0], 1.001);
  EXPECT_TRUE(std::isnan(Summaries[1].getSeries("latency").Mean[1]));
}

TEST(Random, NormalSamplesHaveExpectedMeanAndQuantiles) {
  Random Rng(1);
  std::vector<double> Samples(20'000);
  std::ranges::generate(Samples, [&] { return Rng.nextNormal(); });
  EXPECT_NEAR(computeMean(Samples), 0, 0.03);
  EXPECT_NEAR(computeQuantile(Samples, 0.025), -1.96, 0.07);
  EXPECT_NEAR(computeQuantile(Samples, 0.975), 1.96, 0.07);
}
