#include "oracle/SessionComparison.h"

#include <gtest/gtest.h>

#include <random>

namespace fire {
namespace {

/// Ten seconds at 100 requests per second, with 1 ms latency.
Session makeHealthySession() {
  return {.SentCount = 1000,
          .Operations = {{"GET", 1000, 12345}},
          .SliceDuration = 0.1,
          .Timeline = std::vector(100, Session::TimeSlice{10, 0, 0.001})};
}

Verdict classifyAgainstHealthy(const Session &Observed) {
  return classifySession(Observed, {makeHealthySession(), makeHealthySession()},
                         {});
}

TEST(ServerOracle, MeasuresRecoveryFromWindowEnd) {
  std::mt19937 Rng(1);
  for (int Round = 0; Round < 200; ++Round) {
    size_t WindowStart = 1 + Rng() % 30,
           WindowEnd = WindowStart + 1 + Rng() % 30,
           DegradationEnd = WindowEnd + Rng() % 30;
    Session Observed = makeHealthySession();
    Observed.WindowStart = double(WindowStart) / 10;
    Observed.WindowEnd = double(WindowEnd) / 10;
    for (size_t I = WindowStart; I < DegradationEnd; ++I)
      Observed.Timeline[I] = Rng() % 2 ? Session::TimeSlice{0, 10, 0.001}
                                       : Session::TimeSlice{10, 0, 0.09};
    EXPECT_NEAR(classifyAgainstHealthy(Observed).RecoverySeconds,
                double(DegradationEnd - WindowEnd) / 10, 1e-9);
  }
}

TEST(ServerOracle, IgnoresLatencySpikeAfterWindow) {
  Session Observed = makeHealthySession();
  Observed.WindowStart = 1;
  Observed.WindowEnd = 2;
  Observed.Timeline[19].Latency = 0.6;
  Observed.Timeline[80].Latency = 0.5;
  EXPECT_EQ(classifyAgainstHealthy(Observed).Result, Outcome::Masked);
  EXPECT_NEAR(classifyAgainstHealthy(Observed).RecoverySeconds, 0.5, 1e-9);
}

TEST(ServerOracle, ReportsNoRecoveryWhenErrorsPersist) {
  Session Observed = makeHealthySession();
  Observed.Timeline.back() = {5, 5, 0.001};
  Observed.Failures = {{"ERR", 5}};
  EXPECT_EQ(classifyAgainstHealthy(Observed).Result, Outcome::Detected);
  EXPECT_EQ(classifyAgainstHealthy(Observed).RecoverySeconds, INFINITY);
  EXPECT_EQ(classifySession(Observed, {Observed}, {}).Result, Outcome::Masked);
}

TEST(ServerOracle, ComparesOnlyDeterministicReplies) {
  Session Observed = makeHealthySession(), SecondGolden = makeHealthySession();
  Observed.Operations[0].Digest = 1;
  SecondGolden.Operations[0].Digest = 2;
  EXPECT_EQ(classifyAgainstHealthy(Observed).Result, Outcome::WrongOutput);
  EXPECT_EQ(classifySession(Observed, {makeHealthySession(), SecondGolden}, {})
                .Result,
            Outcome::Masked);
  EXPECT_EQ(
      classifySession(Observed, {makeHealthySession()}, {Pattern("^GET$")})
          .Result,
      Outcome::Masked);
  Observed.Operations[0].SentCount = 999;
  EXPECT_EQ(classifyAgainstHealthy(Observed).Result, Outcome::Masked);
}

} // namespace
} // namespace fire
