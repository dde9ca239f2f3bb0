#include "results/Timeline.h"

#include <gtest/gtest.h>
#include <random>

namespace fire {
namespace {

using namespace monitor;

TEST(Timeline, DownsamplingPreservesTotalsAndPeaks) {
  std::mt19937 Rng(1);
  for (int Iteration = 0; Iteration < 50; ++Iteration) {
    Profile Run;
    for (size_t Row = 0, Rows = 1 + Rng() % 1000; Row < Rows; ++Row) {
      Run[Time].push_back((Row ? Run.getDuration() : 0) +
                          double(1 + Rng() % 9) / 1e3);
      for (Column Metric : {Cpu, Rss, IoOps})
        Run[Metric].push_back(double(Rng() % 400));
    }
    Timeline Original{
        .FaultyLoad = {{0.5, 10, 2, 3.5}}, .WindowStart = 1, .WindowEnd = 2};
    Original.storeRuns(std::vector(20, Run), std::vector(2, Run));
    Timeline DecodedTimeline = decodeTimeline(encodeTimeline(Original)).value();
    EXPECT_EQ(encodeTimeline(DecodedTimeline), encodeTimeline(Original));
    ASSERT_EQ(DecodedTimeline.GoldenRuns.size(), 8U);
    const Profile &Stored = DecodedTimeline.FaultyRuns.at(1);
    EXPECT_LE(Stored.getRowCount(), 200U);
    EXPECT_NEAR(Stored.getDuration(), Run.getDuration(), 1e-6);
    EXPECT_NEAR(Stored.getTotal(Cpu), Run.getTotal(Cpu), 1e-3);
    EXPECT_EQ(Stored.getTotal(IoOps), Run.getTotal(IoOps));
    EXPECT_EQ(Stored.getPeak(Rss), Run.getPeak(Rss));
  }
}

TEST(Timeline, RejectsMalformedRuns) {
  auto DecodeWithRuns = [](const std::string &After) {
    return decodeTimeline(R"({"Usual":[],"Seen":[],"From":0,"Until":0,)"
                          R"("Before":[{"time":[1],"cpu":[1]}],"After":)" +
                          After + "}");
  };
  EXPECT_TRUE(DecodeWithRuns(R"([{"time":[1],"cpu":[2]}])"));
  for (const char *After : {"[]", "[{}]", "[", R"([{"time":[1]}])",
                            R"([{"time":[1],"cpu":[2,3]}])"})
    EXPECT_FALSE(DecodeWithRuns(After)) << After;
}

} // namespace
} // namespace fire
