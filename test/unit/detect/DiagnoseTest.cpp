#include "detect/Sequential.h"

#include <gtest/gtest.h>

#include <functional>
#include <map>

using namespace fire::detect;
using namespace fire::monitor;

namespace {

/// Maps a row number, 1 to 20, to a column's value.
using Curve = std::function<double(int)>;

Curve makeConstantCurve(double Value) {
  return [=](int) { return Value; };
}

Curve makeStepCurve(int Row, double Before, double After) {
  return [=](int CurrentRow) { return CurrentRow < Row ? Before : After; };
}

/// Returns ten runs of about \p Seconds that differ only in their timestamps.
std::vector<Profile> makeRuns(const std::map<Column, Curve> &Overrides,
                              double Seconds = 1) {
  std::map<Column, Curve> Curves = Overrides;
  Curves.insert({{Cpu, makeConstantCurve(90)},
                 {Rss, makeConstantCurve(50)},
                 {Threads, makeConstantCurve(2)},
                 {Descriptors, makeConstantCurve(4)},
                 {ContextSwitches, makeConstantCurve(100)},
                 {PageFaults, makeConstantCurve(100)},
                 {IoOps, makeConstantCurve(100)}});
  std::vector<Profile> Profiles(10);
  for (size_t I = 0; I < Profiles.size(); ++I)
    for (int Row = 1; Row <= 20; ++Row) {
      Profiles[I][Time].push_back(Row * Seconds / 20 * (1 + double(I) / 1000));
      for (const auto &[Metric, Value] : Curves)
        Profiles[I][Metric].push_back(Value(Row));
    }
  return Profiles;
}

Diagnosis diagnoseChange(const std::map<Column, Curve> &Overrides,
                         double Seconds = 1) {
  return diagnoseDifference(makeRuns({}), makeRuns(Overrides, Seconds));
}

std::string describeChange(const std::map<Column, Curve> &Overrides,
                           double Seconds = 1) {
  Diagnosis Explanation = diagnoseChange(Overrides, Seconds);
  return Explanation.DefectKind + " in " +
         std::string(getColumnInfo(Explanation.Metric).Name);
}

} // namespace

TEST(Diagnose, DistinguishesLeakFromConstantIncrease) {
  EXPECT_EQ(describeChange({{Rss, [](int Row) { return 50 + 3 * Row; }}}),
            "leak in rss");
  EXPECT_EQ(describeChange({{Rss, makeConstantCurve(80)}}),
            "more memory in rss");
  EXPECT_EQ(describeChange({{Rss, makeStepCurve(13, 50, 80)}}),
            "more memory in rss");
  EXPECT_EQ(describeChange({{Rss, makeConstantCurve(30)}}),
            "less memory in rss");
}

TEST(Diagnose, ClassifiesChangeInEachColumn) {
  EXPECT_EQ(describeChange({{Descriptors, makeConstantCurve(9)}}),
            "leak in descriptors");
  EXPECT_EQ(describeChange({{Descriptors, makeConstantCurve(2)}}),
            "fewer open files in descriptors");
  EXPECT_EQ(describeChange({{ContextSwitches, makeConstantCurve(900)}}),
            "contention in switches");
  EXPECT_EQ(describeChange({{IoOps, makeConstantCurve(200)}}),
            "extra work in io-ops");
  EXPECT_EQ(describeChange({{IoOps, makeConstantCurve(50)}}),
            "less work in io-ops");
  EXPECT_EQ(describeChange({{Threads, makeConstantCurve(6)}}),
            "extra threads in threads");
  EXPECT_EQ(describeChange({{Threads, makeConstantCurve(1)}}),
            "lost parallelism in threads");
  EXPECT_EQ(describeChange({{Cpu, makeConstantCurve(30)}}, 3), "stall in time");
  EXPECT_EQ(describeChange({{Cpu, makeConstantCurve(45)}}), "stall in cpu");
}

TEST(Diagnose, RanksCauseAboveEffects) {
  for (auto [Effect, Value] :
       {std::pair{PageFaults, 900}, {ContextSwitches, 900}, {Rss, 10}})
    EXPECT_EQ(diagnoseChange({{IoOps, makeConstantCurve(150)},
                              {Effect, makeConstantCurve(Value)}})
                  .Metric,
              IoOps);
  EXPECT_EQ(diagnoseChange({{IoOps, makeConstantCurve(150)},
                            {Rss, makeConstantCurve(200)}})
                .Metric,
            Rss);
  // A shift below the minimum magnitude is not ranked as a cause.
  EXPECT_EQ(diagnoseChange({{IoOps, makeConstantCurve(101)},
                            {PageFaults, makeConstantCurve(900)}})
                .Metric,
            PageFaults);
}

TEST(Diagnose, OnsetIsLastSampleBeforeSustainedGap) {
  EXPECT_NEAR(diagnoseChange({{Rss, makeStepCurve(11, 50, 80)}}).Onset.value(),
              0.5, 0.01);
  Curve WithSpike = [](int Row) { return Row == 4 || Row >= 15 ? 80 : 50; };
  EXPECT_NEAR(diagnoseChange({{Rss, WithSpike}}).Onset.value(), 0.7, 0.01);
  EXPECT_EQ(diagnoseChange({{Rss, makeConstantCurve(80)}}).Onset, 0);
}
