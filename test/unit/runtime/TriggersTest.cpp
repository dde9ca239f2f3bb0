#include "RuntimeFixture.h"

#include <set>
#include <thread>

namespace {

class Triggers : public RuntimeFixture {
protected:
  void armTrigger(const FireTrigger &Trigger, uint64_t Seed = 0) {
    RuntimeFixture::armFaults(
        {{.SiteId = SiteId, .Seed = Seed, .Trigger = Trigger}});
  }
  char simulateHit(const void *Object = nullptr) {
    return __fire_hit_on(&File, SiteSlot, Object) ? 'x' : '.';
  }
  /// Returns one character per hit: 'x' if it injects, or '.' otherwise.
  std::string getInjectionPattern(const FireTrigger &Trigger, size_t HitCount,
                                  uint64_t Seed = 0) {
    armTrigger(Trigger, Seed);
    std::string Text(HitCount, ' ');
    std::ranges::generate(Text, [&] { return simulateHit(); });
    EXPECT_EQ(getSensor().HitCount, HitCount);
    EXPECT_EQ(getSensor().InjectionCount,
              uint64_t(std::ranges::count(Text, 'x')));
    return Text;
  }
};

using Guards = RuntimeFixture;

void runInFourThreads(const std::function<void()> &Action) {
  std::vector<std::jthread> Threads(4);
  for (std::jthread &Thread : Threads)
    Thread = std::jthread([&] {
      for (int I = 0; I < 5000; ++I)
        Action();
    });
}

} // namespace

TEST_F(Triggers, CountHits) {
  EXPECT_EQ(getInjectionPattern({}, 40), std::string(40, 'x'));
  EXPECT_EQ(getInjectionPattern({.FirstHit = 2}, 5), ".x...");
  EXPECT_EQ(getInjectionPattern({.FirstHit = 2, .BurstLength = 2}, 5), ".xx..");
  EXPECT_EQ(getInjectionPattern({.FirstHit = 20}, 22),
            std::string(19, '.') + "x..");
  EXPECT_EQ(getInjectionPattern({.Period = 3}, 7), "..x..x.");
  EXPECT_EQ(getInjectionPattern({.Period = 4, .BurstLength = 2}, 10),
            "...xx..xx.");
  EXPECT_EQ(getInjectionPattern({.Period = 20}, 41).substr(19),
            'x' + std::string(19, '.') + "x.");
}

TEST_F(Triggers, MutantRecordsFirstSamples) {
  getInjectionPattern({}, 30);
  EXPECT_EQ(getSensor().Samples[FireMaxSamples - 1].Hit, 16U);
}

TEST_F(Triggers, TransientFaultRetiresAfterExtraHits) {
  // Only a single-threaded process retires faults, and other tests start
  // threads.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto CountHits = [&] {
    armTrigger({.FirstHit = 5, .BurstLength = 2});
    int HitCount = 0;
    for (; isSlotOn(GuardSlot) && HitCount < 20000; ++HitCount)
      simulateHit();
    fprintf(stderr, "%d hits", HitCount);
    _exit(0);
  };
  EXPECT_EXIT(CountHits(), testing::ExitedWithCode(0), "^10007 hits");
}

TEST_F(Triggers, ProbabilisticTriggerDependsOnSeedAndRate) {
  std::string Pattern = getInjectionPattern({.Probability = 0.2}, 5000, 7);
  EXPECT_NEAR(std::ranges::count(Pattern, 'x'), 1000, 100);
  EXPECT_EQ(getInjectionPattern({.Probability = 0.2}, 5000, 7), Pattern);
  EXPECT_NE(getInjectionPattern({.Probability = 0.2}, 5000, 70000), Pattern);
  std::string ExpectedBursts = Pattern + "..";
  for (size_t I = 0; I < Pattern.size(); ++I)
    if (Pattern[I] == 'x')
      ExpectedBursts.replace(I, 3, "xxx");
  EXPECT_EQ(
      getInjectionPattern({.Probability = 0.2, .BurstLength = 3}, 5000, 7),
      ExpectedBursts.substr(0, 5000));
}

TEST_F(Triggers, FilterByObject) {
  int Objects[3] = {};
  for (int FirstIndex : {0, 2}) {
    armTrigger({.ObjectNumber = 2});
    std::string Text;
    for (int ObjectIndex :
         {FirstIndex, FirstIndex, 1, 2 - FirstIndex, 1, FirstIndex})
      Text += simulateHit(&Objects[ObjectIndex]);
    EXPECT_EQ(Text, "..x.x.");
  }
  armTrigger({.ObjectNumber = 1});
  EXPECT_EQ(simulateHit(&Objects[1]), 'x');
}

TEST_F(Triggers, FilterByThread) {
  armTrigger({.ThreadNumber = 2});
  std::string Text{simulateHit(), simulateHit()};
  for (int I = 0; I < 2; ++I)
    std::thread([&] { Text += {simulateHit(), simulateHit()}; }).join();
  EXPECT_EQ(Text + simulateHit(), "..xx...");
}

TEST_F(Triggers, FilterByCaller) {
  armTrigger({.CallerId = 5});
  __fire_u64 UnrelatedScope = __fire_enter(6), UnopenedScope = 5;
  __fire_leave(&UnopenedScope);
  std::string Text{simulateHit()};
  __fire_u64 OuterScope = __fire_enter(5), InnerScope = __fire_enter(5);
  for (__fire_u64 *Scope : {&UnrelatedScope, &InnerScope, &OuterScope}) {
    __fire_leave(Scope);
    Text += simulateHit();
  }
  EXPECT_EQ(Text, ".xx.");
}

TEST_F(Triggers, FilterByTime) {
  constexpr uint64_t MinuteNs = 60'000'000'000;
  auto HitAfter = [&](const FireTrigger &Trigger, int64_t ElapsedNs) {
    armTrigger(Trigger);
    getControl().EpochNs -= ElapsedNs;
    return simulateHit();
  };
  EXPECT_EQ(HitAfter({.UntilNs = MinuteNs}, 0), 'x');
  EXPECT_EQ(HitAfter({.UntilNs = MinuteNs}, -int64_t(MinuteNs)), '.');
  EXPECT_EQ(HitAfter({.UntilNs = 1000}, 2000), '.');
  EXPECT_EQ(HitAfter({.FromNs = MinuteNs}, 0), '.');
  EXPECT_EQ(HitAfter({.FromNs = 1000}, 2000), 'x');
  EXPECT_EQ(HitAfter({.FromNs = 1000, .UntilNs = MinuteNs}, 2000), 'x');
  // The sandbox shares this clock with `fire`, which may set the epoch.
  auto NowNs = std::chrono::steady_clock::now().time_since_epoch().count();
  EXPECT_NEAR(getControl().EpochNs, NowNs, 1e9);
}

TEST_F(Triggers, CountAllConcurrentHits) {
  for (auto [Trigger, ExpectedInjections] :
       {std::pair{FireTrigger{}, 20000U},
        {{.Period = 10}, 2000U},
        {{.FirstHit = 9, .BurstLength = 3}, 3U},
        {{.Probability = 1, .BurstLength = 2}, 20000U},
        {{.ObjectNumber = 1}, 20000U}}) {
    armTrigger(Trigger);
    runInFourThreads([&] { simulateHit(this); });
    EXPECT_EQ(getSensor().HitCount, 20000U);
    EXPECT_EQ(getSensor().InjectionCount, ExpectedInjections);
  }
}

TEST_F(Guards, ValueProbesAndCoverageAreThreadSafe) {
  armFaults({makeFault("stale")});
  runInFourThreads([&] { EXPECT_EQ(probeValue(7), 7); });
  EXPECT_EQ(getSensor().InjectionCount, 20000U);
  armFaults({makeFault("truncate", 1)});
  runInFourThreads(
      [&] { EXPECT_STREQ(probeValue(+"ab", __FIRE_CONSTANT_DATA), "a"); });
  armFaults({}, CoverageTableSize);
  runInFourThreads([&] { __fire_hit_if(&File, SiteSlot, 0); });
  EXPECT_EQ(
      std::count(getCoverageTable(), getCoverageTable() + CoverageTableSize, 0),
      int(CoverageTableSize) - 1);
}

TEST_F(Guards, AreEnabledOnlyForActiveFaults) {
  auto FormatSlotStates = [&] {
    std::string Text;
    for (int SlotIndex = GuardSlot; SlotIndex <= FollowerSlot; ++SlotIndex)
      Text += isSlotOn(Slot(SlotIndex)) ? 'x' : '.';
    return Text;
  };
  armFaults({});
  EXPECT_EQ(FormatSlotStates(), ".......");
  armFaults({{.SiteId = SiteId}});
  EXPECT_EQ(FormatSlotStates(), "xx...xx");
  armFaults({{.SiteId = SecondSiteId}});
  EXPECT_EQ(FormatSlotStates(), "...xx..");
  EXPECT_FALSE(__fire_hit(&File, SiteSlot));
}

TEST_F(Guards, ProbeBindsUnboundFile) {
  armFaults({{.SiteId = SiteId}});
  __fire_unbind(&File);
  std::ranges::fill(SlotStates, 0);
  __fire_rearm();
  EXPECT_EQ(SlotStates[SiteSlot], 0);
  errno = EDOM;
  EXPECT_TRUE(__fire_hit(&File, SiteSlot));
  EXPECT_EQ(errno, EDOM);
}

TEST_F(Guards, FaultsHaveSeparateSensors) {
  FireFault Mutant{.SiteId = SecondSiteId};
  armFaults({Mutant, makeFault("add", 2)});
  for (int I = 0; I < 20; ++I)
    EXPECT_EQ(probeValue(I), I + 2);
  EXPECT_TRUE(__fire_hit_if(&File, SecondSiteSlot, 0));
  EXPECT_EQ(getSensor(0).InjectionCount, 1U);
  EXPECT_EQ(getSensor(1).InjectionCount, 20U);
  const FireSample &LastSample = getSensor(1).Samples[FireMaxSamples - 1];
  EXPECT_EQ(std::tuple(LastSample.Hit, LastSample.Before, LastSample.After,
                       LastSample.Width),
            std::tuple(16U, 15U, 17U, 32U));
  EXPECT_EQ(getSensor(2).HitCount, 0U);
}

TEST_F(Guards, CoverageRunRecordsSitesWithoutInjecting) {
  armFaults({}, CoverageTableSize);
  auto GetEntries = [] {
    std::set<uint64_t> Entries(getCoverageTable(),
                               getCoverageTable() + CoverageTableSize);
    Entries.erase(0);
    return Entries;
  };
  EXPECT_FALSE(__fire_hit_if(&File, SiteSlot, 0));
  EXPECT_EQ(GetEntries(), std::set{SiteId << 2 | FireReached});
  EXPECT_TRUE(isSlotOn(SiteSlot));
  // These two ids collide in the coverage table.
  EXPECT_FALSE(__fire_hit(&File, SiblingSlot));
  EXPECT_FALSE(__fire_hit_if(&File, SiteSlot, 1));
  EXPECT_EQ(GetEntries(), (std::set{SiteId << 2 | 3, SiblingId << 2 | 3}));
  EXPECT_FALSE(isSlotOn(SiteSlot));
  EXPECT_EQ(
      std::count(getCoverageTable(), getCoverageTable() + CoverageTableSize, 0),
      int(CoverageTableSize) - 2);
}
