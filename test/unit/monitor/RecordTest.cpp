#include "monitor/Record.h"

#include <gtest/gtest.h>

#include <future>
#include <sys/wait.h>

using namespace fire::monitor;
using namespace std::chrono_literals;

TEST(Record, UsesCustomLauncher) {
  Launcher LaunchWithVariable = [](std::vector<std::string> Arguments,
                                   int Channel) {
    Arguments.insert(Arguments.begin(), {"/usr/bin/env", "STATUS=7"});
    return makeDefaultLauncher()(Arguments, Channel);
  };
  Recording Run =
      recordCommand({"sh", "-c", "exit $STATUS"}, {}, LaunchWithVariable);
  EXPECT_EQ(WEXITSTATUS(Run.Status), 7);
  EXPECT_FALSE(Run.IsTruncated);
}

TEST(Record, ExcludesParentMemoryFromPeakRss) {
  std::vector<char> Buffer(200 << 20, 1);
  EXPECT_LT(recordCommand({"true"}, {}).Samples.getPeak(PeakRss), 20);
}

TEST(Record, AttachStopsOnRequestAndExcludesEarlierUsage) {
  std::vector<char> Buffer(64 << 20, 1);
  std::stop_source StopSource;
  auto AsyncResult = std::async(std::launch::async, [&] {
    return recordProcess(getpid(), {.Interval = 1h, .Window = 0s},
                         StopSource.get_token());
  });
  StopSource.request_stop();
  Profile Run = AsyncResult.get();
  EXPECT_EQ(Run.getRowCount(), 1U);
  EXPECT_GT(Run.getPeak(Rss), 64);
  EXPECT_EQ(Run.getPeak(Threads), 2);
  EXPECT_LT(Run.getTotal(PageFaults), 1000);
}
