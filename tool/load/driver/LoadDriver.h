// The base class of the trace and scenario drivers: the event loop, the
// connections and the statistics. Times are relative to the start of the run.
#pragma once

#include "load/core/Options.h"
#include "load/driver/Connection.h"
#include "load/results/Run.h"

#include <deque>
#include <optional>

namespace fire::load {

class LoadDriver : protected Connection::Observer {
public:
  virtual ~LoadDriver() = default;
  Run runEventLoop();

protected:
  static constexpr Nanos InfiniteTime = INT64_MAX;
  static constexpr uint32_t NoIndex = UINT32_MAX;

  LoadDriver(const Target &Server, const DriverOptions &Options,
             unsigned DefaultMaxConnections);

  /// Sends the requests that are due, and returns the next due time.
  virtual Nanos sendDueRequests(Nanos Now) = 0;
  /// Aborts the requests that have timed out. Called every TimeoutCheckPeriod.
  virtual void checkTimeouts(Nanos Now) = 0;
  virtual bool isDone() const = 0;
  /// Called if the run stops early, to record the requests that will get no
  /// reply.
  virtual void abandonRequests() = 0;

  /// Returns null if there are already MaxConnections connections.
  Connection *addConnection();
  Nanos getElapsedTime() const { return getMonotonicTime() - StartTime; }
  Nanos getResponseWaitTime(const Connection &ServerConnection,
                            Nanos Now) const {
    return ServerConnection.InFlight.empty()
               ? 0
               : StartTime + Now - ServerConnection.LastActivityTime;
  }

  void recordSent(RequestStatistics &Statistics, Nanos DueTime);
  /// Records that a request due at \p DueTime is sent in this loop iteration.
  void recordDispatch(Nanos DueTime) { DispatchedDueTimes.push_back(DueTime); }
  void recordReply(RequestStatistics &Statistics, Nanos DueTime, Nanos Now,
                   uint64_t RequestNumber, const Reply &IncomingReply);
  void recordLoss(RequestStatistics &Statistics, Nanos DueTime,
                  std::string_view Reason);
  void recordLatency(RequestStatistics &Statistics, Nanos DueTime, Nanos Now);
  void recordError(RequestStatistics &Statistics, Nanos Now,
                   std::string_view Kind, std::string_view Detail);

  void onConnectionOpened() override { ++Result.ConnectionCount; }
  void onConnectionBroken(Connection &ServerConnection,
                          std::string_view Reason) override;

  const Target &Server;
  const DriverOptions &Options;
  Network EventLoop;
  std::deque<Connection> Connections;
  uint32_t MaxDatabase = 0;
  unsigned MaxConnections;
  Nanos StartTime = 0, TimeoutCheckPeriod;
  /// The time of the latest reply on any connection.
  Nanos LastReplyTime = 0;
  Run Result;

private:
  std::vector<Nanos> DispatchedDueTimes;
  uint64_t SentCount = 0;
};

/// Returns the database number in the path of the URL of \p Server, if any.
std::optional<uint32_t> parseDatabaseNumber(const Target &Server);

/// Returns the reason to skip a request with \p Traits; empty if it is sent.
std::string_view getSkipReason(unsigned Traits, const DriverOptions &Options);

} // namespace fire::load
