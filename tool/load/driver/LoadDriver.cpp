#include "load/driver/LoadDriver.h"

#include "load/core/Random.h"
#include "support/Error.h"

#include <sys/resource.h>

#include <charconv>
#include <ctime>

namespace fire::load {

static Nanos getThreadCpuTime() {
  timespec CpuTime{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &CpuTime);
  return CpuTime.tv_sec * Second + CpuTime.tv_nsec;
}

/// Raises RLIMIT_NOFILE for \p RequestedCount sockets, and returns how many of
/// them the limit allows.
static unsigned reserveDescriptors(unsigned RequestedCount) {
  constexpr rlim_t NonSocketCount = 64;
  rlimit Limit{};
  getrlimit(RLIMIT_NOFILE, &Limit);
  Limit.rlim_cur = std::clamp(RequestedCount + NonSocketCount, Limit.rlim_cur,
                              Limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &Limit);
  return std::min<rlim_t>(RequestedCount,
                          std::max(Limit.rlim_cur, NonSocketCount + 1) -
                              NonSocketCount);
}

LoadDriver::LoadDriver(const Target &Server, const DriverOptions &Options,
                       unsigned DefaultMaxConnections)
    : Server(Server), Options(Options), EventLoop(Server),
      MaxConnections(reserveDescriptors(Options.MaxConnections
                                            ? Options.MaxConnections
                                            : DefaultMaxConnections)),
      TimeoutCheckPeriod(
          std::clamp(Options.Timeout / 20, Millisecond, 100 * Millisecond)) {
  Result.Target = Server.Name;
  Result.Replication = Options.Replication;
  Result.Shards = {Options.ShardNumber};
  Result.SliceWidth = Options.SliceWidth;
}

Run LoadDriver::runEventLoop() {
  // Requests that are due within this interval share one wakeup.
  constexpr Nanos MinWakeupInterval = 100'000;
  if (Options.OnStart)
    Options.OnStart();
  Nanos StartCpuTime = getThreadCpuTime(), NextTimeoutCheck = 0, NextReport = 0;
  bool WasStalled = false;
  StartTime = getMonotonicTime();
  for (;;) {
    Nanos Now = getElapsedTime();
    if (Now >= NextTimeoutCheck) {
      // If this process was stalled, replies that arrived in time may still be
      // unread, so skip one check.
      WasStalled = !WasStalled && Now - NextTimeoutCheck >= TimeoutCheckPeriod;
      if (!WasStalled)
        checkTimeouts(Now);
      NextTimeoutCheck = Now + TimeoutCheckPeriod;
    }
    if (Now >= NextReport && Options.OnProgress) {
      Options.OnProgress(Now, SentCount);
      NextReport = Now + 100 * Millisecond;
    }
    if (Options.StopRequested && *Options.StopRequested)
      Result.FailureReason = "interrupted";
    if (!Result.FailureReason.empty())
      break;
    Nanos NextDueTime = sendDueRequests(Now);
    if (!DispatchedDueTimes.empty()) {
      Nanos DispatchTime = getElapsedTime();
      for (Nanos DueTime : DispatchedDueTimes)
        Result.Lateness.addSample(DispatchTime - DueTime);
      DispatchedDueTimes.clear();
    }
    if (isDone())
      break;
    EventLoop.processEvents(
        StartTime +
        std::min(NextDueTime <= Now
                     ? Now
                     : std::max(NextDueTime, Now + MinWakeupInterval),
                 NextTimeoutCheck));
  }
  if (!Result.FailureReason.empty())
    abandonRequests();
  Result.Elapsed = getElapsedTime();
  Result.CpuTime = getThreadCpuTime() - StartCpuTime;
  std::erase_if(Result.Operations,
                [](const auto &Entry) { return !Entry.second.SentCount; });
  return std::move(Result);
}

Connection *LoadDriver::addConnection() {
  if (Connections.size() == MaxConnections)
    return nullptr;
  return &Connections.emplace_back(EventLoop, Server, MaxDatabase,
                                   static_cast<Observer &>(*this));
}

void LoadDriver::onConnectionBroken(Connection &, std::string_view Reason) {
  if (!Result.ConnectionCount && Result.FailureReason.empty())
    Result.FailureReason =
        fmt::format("cannot connect to {}: {}", Server.Name, Reason);
}

void LoadDriver::recordSent(RequestStatistics &Statistics, Nanos DueTime) {
  ++SentCount;
  ++Statistics.SentCount;
  ++Result.getSlice(DueTime).SentCount;
}

void LoadDriver::recordLatency(RequestStatistics &Statistics, Nanos DueTime,
                               Nanos Now) {
  Statistics.Latency.addSample(Now - DueTime);
  Result.getSlice(DueTime).Latency.addSample(Now - DueTime);
}

void LoadDriver::recordReply(RequestStatistics &Statistics, Nanos DueTime,
                             Nanos Now, uint64_t RequestNumber,
                             const Reply &IncomingReply) {
  LastReplyTime = Now;
  recordLatency(Statistics, DueTime, Now);
  Statistics.Digest += mixHash(RequestNumber, IncomingReply.Hash);
  if (!IncomingReply.ErrorKind.empty())
    return recordError(Statistics, Now, IncomingReply.ErrorKind,
                       IncomingReply.ErrorDetail);
  ++Statistics.SuccessCount;
  ++Result.getSlice(Now).SuccessCount;
}

void LoadDriver::recordLoss(RequestStatistics &Statistics, Nanos DueTime,
                            std::string_view Reason) {
  Nanos Now = getElapsedTime();
  ++Result.LostCount;
  // Other losses, such as a refused connection, are fast and would bias the
  // latency percentiles downwards.
  if (Reason == TimedOut)
    recordLatency(Statistics, DueTime, Now);
  recordError(Statistics, Now, Reason, {});
}

void LoadDriver::recordError(RequestStatistics &Statistics, Nanos Now,
                             std::string_view Kind, std::string_view Detail) {
  constexpr size_t MaxErrorKinds = 50, MaxTextLength = 120;
  ++Statistics.ErrorCount;
  ++Result.getSlice(Now).ErrorCount;
  Kind = Kind.substr(0, MaxTextLength);
  auto It = Result.Errors.find(Kind);
  if (It == Result.Errors.end()) {
    It = Result.Errors
             .emplace(Result.Errors.size() < MaxErrorKinds ? Kind : "other", 0)
             .first;
    Result.ErrorExamples.emplace(It->first, Detail.substr(0, MaxTextLength));
  }
  ++It->second;
}

std::optional<uint32_t> parseDatabaseNumber(const Target &Server) {
  std::string_view Path = Server.Path;
  if (!Server.WireProtocol->HasDatabases || Path.empty())
    return std::nullopt;
  uint32_t Database = 0;
  auto [End, ErrorCode] =
      std::from_chars(Path.begin() + 1, Path.end(), Database);
  if (End != Path.end() || ErrorCode != std::errc())
    throwError("the target's path '{}' is not a database number", Path);
  return Database;
}

std::string_view getSkipReason(unsigned Traits, const DriverOptions &Options) {
  if (Traits & IssuedByScript)
    return "issued by a script";
  if (Traits & Handshake)
    return "sets up a connection";
  if (Traits & Admin && !Options.AllowAdmin)
    return "needs --allow-admin";
  return {};
}

} // namespace fire::load
