#include "exec/Transport.h"
#include "exec/Supervisor.h"

#include <gtest/gtest.h>

namespace fire {
namespace {

TEST(Transport, RoundTripsNestedValues) {
  auto [Sender, Receiver] = makeSocketPair();
  RunResult Sent{.Output = std::string("a\0b", 3),
                 .EventLog = {{.CaseName = "c", .Entries = {1, 2}}},
                 .CollectedFiles = {std::nullopt, ""}};
  ASSERT_TRUE(sendMessage(Sender.get(), Sent));
  RunResult Received = *receiveMessage<RunResult>(Receiver.get());
  EXPECT_EQ(Received.Output, Sent.Output);
  EXPECT_EQ(Received.EventLog[0].Entries, Sent.EventLog[0].Entries);
  EXPECT_EQ(Received.CollectedFiles, Sent.CollectedFiles);
}

} // namespace
} // namespace fire
