// Replays a trace. Each client has its own queue and, up to MaxConnections, its
// own connection, so its requests stay in order and it delays no other client.
#include "load/driver/LoadDriver.h"
#include "load/driver/ReplaySchedule.h"
#include "support/Error.h"

#include <utility>

namespace fire::load {
namespace {

class TraceDriver final : public LoadDriver {
public:
  TraceDriver(const Trace &Source, const ReplaySchedule &Schedule,
              const Target &Server, const DriverOptions &Options)
      : LoadDriver(Server, Options, 256), Source(Source), Schedule(Schedule),
        Clients(Source.Clients.size()),
        NextRequestIds(Schedule.EventIndices.size()),
        PipelineDepth(!Server.WireProtocol->SupportsPipelining ? 1
                      : Options.PipelineDepth   ? Options.PipelineDepth
                      : Options.isUnthrottled() ? 128
                                                : 10'000) {
    for (uint32_t Id = Schedule.EventIndices.size(); Id-- > 0;)
      NextRequestIds[Id] =
          std::exchange(Clients[getEvent(Id).Client].NextRequest, Id);
    for (uint32_t I = 0; I < Source.Operations.size(); ++I)
      OperationStatistics.push_back(
          &Result.Operations[std::string(Source.Operations[I])]);
    mapDatabases();
    Result.SkippedByKind = Schedule.SkippedCounts;
  }

private:
  /// A request's id is its index in the schedule.
  struct ReplayClient {
    uint32_t NextRequest = NoIndex;
    /// Requests that are due and not yet sent.
    uint32_t Backlog = 0;
    Connection *ServerConnection = nullptr;
    TransactionState Transaction;
    /// The connection failed inside a transaction, so the transaction's
    /// remaining requests must be discarded.
    bool HasBrokenTransaction = false;
    bool IsBlocked = false, IsReady = false, IsWaiting = false, IsIdle = false;
  };

  const Event &getEvent(uint32_t Id) const {
    return Source.Events[Schedule.EventIndices[Id]];
  }
  RequestStatistics &getStatistics(uint32_t Id) {
    return *OperationStatistics[getEvent(Id).Operation];
  }
  Nanos getDueTime(uint32_t Id, Nanos Now) const {
    return Schedule.DueTimes.empty() ? Now : Schedule.DueTimes[Id];
  }

  /// Maps the trace's lowest database number to the one in the target's URL.
  void mapDatabases() {
    auto [MinEvent, MaxEvent] =
        std::ranges::minmax(Source.Events, {}, &Event::Database);
    TraceDatabase = MinEvent.Database;
    TargetDatabase = parseDatabaseNumber(Server).value_or(TraceDatabase);
    MaxDatabase =
        std::max(TargetDatabase,
                 MaxEvent.Database == TraceDatabase ? 0 : MaxEvent.Database);
    if (TargetDatabase != TraceDatabase &&
        std::ranges::count(Source.Events, TargetDatabase, &Event::Database))
      throwError(
          "the target's database {} would replace the trace's database {}, but "
          "the trace uses both; specify another database, or none",
          TargetDatabase, TraceDatabase);
  }

  Nanos sendDueRequests(Nanos Now) override {
    if (Options.isUnthrottled())
      releaseUnthrottledBatch();
    for (; ReleasedCount < Schedule.DueTimes.size() &&
           Schedule.DueTimes[ReleasedCount] <= Now;
         releaseNextRequest())
      recordDispatch(Schedule.DueTimes[ReleasedCount]);
    if (ReleasedCount == Schedule.EventIndices.size())
      LastReleaseTime = std::min(LastReleaseTime, Now);
    do {
      // serviceClient can append to ReadyClients, which invalidates iterators.
      for (size_t I = 0; I < ReadyClients.size(); ++I)
        serviceClient(ReadyClients[I], Now);
      ReadyClients.clear();
      assignConnections();
    } while (!ReadyClients.empty());
    if (ReleasedCount == Schedule.EventIndices.size())
      return InfiniteTime;
    if (!Options.isUnthrottled())
      return Schedule.DueTimes[ReleasedCount];
    return NonBlockingInFlight ? InfiniteTime : Now;
  }

  void releaseNextRequest() {
    uint32_t ClientIndex = getEvent(ReleasedCount++).Client;
    ++Clients[ClientIndex].Backlog;
    markReady(ClientIndex);
  }

  /// Releases requests until a client's backlog is full, so that clients stay
  /// approximately synchronized. A blocked client's backlog is never full.
  void releaseUnthrottledBatch() {
    constexpr size_t BatchSize = 4096;
    size_t End =
        std::min(ReleasedCount + BatchSize, Schedule.EventIndices.size());
    while (ReleasedCount < End) {
      const ReplayClient &Client = Clients[getEvent(ReleasedCount).Client];
      bool IsBacklogFull =
          Client.Backlog >= std::max(PipelineDepth, 128U) && !Client.IsBlocked;
      bool IsStalled =
          !NonBlockingInFlight && (Client.IsWaiting || ReadyClients.empty());
      if ((IsBacklogFull || WaitingClients.size() > MaxConnections) &&
          !IsStalled)
        break;
      releaseNextRequest();
    }
  }

  void markReady(uint32_t ClientIndex) {
    if (!std::exchange(Clients[ClientIndex].IsReady, true))
      ReadyClients.push_back(ClientIndex);
  }

  uint32_t dequeueRequest(ReplayClient &Client, Nanos Now) {
    uint32_t Id =
        std::exchange(Client.NextRequest, NextRequestIds[Client.NextRequest]);
    --Client.Backlog;
    Client.Transaction.applyTraits(getEvent(Id).Traits);
    recordSent(getStatistics(Id), getDueTime(Id, Now));
    return Id;
  }

  void discardNextRequest(ReplayClient &Client, std::string_view Reason,
                          Nanos Now) {
    uint32_t Id = dequeueRequest(Client, Now);
    Client.HasBrokenTransaction = Client.Transaction.isOpen();
    recordLoss(getStatistics(Id), getDueTime(Id, Now), Reason);
    ++CompletedCount;
  }

  void serviceClient(uint32_t ClientIndex, Nanos Now) {
    ReplayClient &Client = Clients[ClientIndex];
    Client.IsReady = false;
    while (Client.HasBrokenTransaction && Client.Backlog)
      discardNextRequest(Client, "rest of a broken transaction", Now);
    if (!Client.ServerConnection) {
      if (Client.Backlog && !std::exchange(Client.IsWaiting, true))
        WaitingClients.push_back(ClientIndex);
      return;
    }
    Connection &ServerConnection = *Client.ServerConnection;
    while (Client.Backlog && !Client.IsBlocked &&
           ServerConnection.InFlight.size() < PipelineDepth) {
      uint32_t Id = dequeueRequest(Client, Now);
      const Event &TraceEvent = getEvent(Id);
      Source.unpackEvent(TraceEvent, UnpackedRecord);
      Client.IsBlocked =
          TraceEvent.Traits & Blocking && !Client.Transaction.IsQueuing;
      NonBlockingInFlight += !Client.IsBlocked;
      ServerConnection.queueRequest({UnpackedRecord.Tokens, TraceEvent.Traits,
                                     TraceEvent.Database == TraceDatabase
                                         ? TargetDatabase
                                         : TraceEvent.Database},
                                    {getDueTime(Id, Now), Id}, StartTime + Now);
    }
    ServerConnection.flush();
    if (!canReleaseConnection(Client))
      return;
    // A subscriber keeps its connection, as other clients may still publish.
    if (Client.NextRequest == NoIndex && !ServerConnection.isSubscribed()) {
      if (WaitingClients.empty() || Client.Transaction.isOpen())
        ServerConnection.close();
      FreeConnections.push_back(
          std::exchange(Client.ServerConnection, nullptr));
      ServerConnection.ClientIndex = NoIndex;
    } else if (!std::exchange(Client.IsIdle, true)) {
      IdleClients.push_back(ClientIndex);
    }
  }

  bool canReleaseConnection(const ReplayClient &Client) const {
    return Client.ServerConnection && !Client.Backlog &&
           Client.ServerConnection->InFlight.empty() &&
           (Client.NextRequest == NoIndex || !Client.Transaction.isOpen());
  }

  /// Returns a free connection, a new one or, at the limit, an idle client's.
  /// Returns null if there is none.
  Connection *acquireConnection() {
    if (!FreeConnections.empty()) {
      Connection *ServerConnection = FreeConnections.back();
      FreeConnections.pop_back();
      return ServerConnection;
    }
    if (Connection *ServerConnection = addConnection())
      return ServerConnection;
    while (!IdleClients.empty()) {
      ReplayClient &Client = Clients[IdleClients.front()];
      IdleClients.pop_front();
      Client.IsIdle = false;
      if (!canReleaseConnection(Client))
        continue;
      if (Client.ServerConnection->isSubscribed())
        Client.ServerConnection->close();
      return std::exchange(Client.ServerConnection, nullptr);
    }
    return nullptr;
  }

  void assignConnections() {
    while (!WaitingClients.empty()) {
      Connection *ServerConnection = acquireConnection();
      if (!ServerConnection)
        break;
      ReplayClient &Client =
          Clients[ServerConnection->ClientIndex = WaitingClients.front()];
      WaitingClients.pop_front();
      Client.ServerConnection = ServerConnection;
      Client.IsWaiting = false;
      markReady(ServerConnection->ClientIndex);
      CountedWaitingClients -= CountedWaitingClients > 0;
    }
    if (!Options.isUnthrottled())
      Result.QueuedCount +=
          WaitingClients.size() -
          std::exchange(CountedWaitingClients, WaitingClients.size());
  }

  /// Only the last request in flight can be a blocking one.
  void completeRequest(Connection &ServerConnection) {
    ReplayClient &Client = Clients[ServerConnection.ClientIndex];
    if (Client.IsBlocked && ServerConnection.InFlight.empty())
      Client.IsBlocked = false;
    else
      --NonBlockingInFlight;
    ++CompletedCount;
    markReady(ServerConnection.ClientIndex);
  }

  void onReply(Connection &ServerConnection,
               Connection::PendingRequest PendingRequest,
               const Reply &ServerReply, Nanos Now) override {
    recordReply(getStatistics(PendingRequest.Id), PendingRequest.DueTime,
                Now - StartTime, Schedule.EventIndices[PendingRequest.Id],
                ServerReply);
    completeRequest(ServerConnection);
  }

  void onRequestLost(Connection &ServerConnection,
                     Connection::PendingRequest PendingRequest,
                     std::string_view Reason) override {
    recordLoss(getStatistics(PendingRequest.Id), PendingRequest.DueTime,
               Reason);
    completeRequest(ServerConnection);
  }

  void onConnectionBroken(Connection &ServerConnection,
                          std::string_view Reason) override {
    LoadDriver::onConnectionBroken(ServerConnection, Reason);
    if (ServerConnection.ClientIndex != NoIndex)
      Clients[ServerConnection.ClientIndex].HasBrokenTransaction =
          Clients[ServerConnection.ClientIndex].Transaction.isOpen();
  }

  void checkTimeouts(Nanos Now) override {
    for (Connection &ServerConnection : Connections) {
      if (ServerConnection.InFlight.empty())
        continue;
      ReplayClient &Client = Clients[ServerConnection.ClientIndex];
      if (Client.IsBlocked && ServerConnection.InFlight.size() == 1 &&
          Result.ConnectionCount)
        checkBlockedClient(Client, Now);
      else if (getResponseWaitTime(ServerConnection, Now) > Options.Timeout)
        handleTimeout(Client, Now);
    }
  }

  void handleTimeout(ReplayClient &Client, Nanos Now) {
    Client.ServerConnection->abortRequests(TimedOut);
    // Stop the run, or each remaining request would wait for the full timeout.
    if ((Options.isUnthrottled() || LastReleaseTime != InfiniteTime) &&
        Now - LastReplyTime > Options.Timeout && Result.FailureReason.empty() &&
        CompletedCount < Schedule.EventIndices.size())
      Result.FailureReason = fmt::format("{} sent no reply for {} s",
                                         Server.Name, Options.Timeout / 1e9);
  }

  /// A blocking request does not time out while a later request in the trace
  /// could unblock it. A client's last request may stay blocked without an
  /// error, as it was also blocked when the log ended.
  void checkBlockedClient(ReplayClient &Client, Nanos Now) {
    if (LastReleaseTime == InfiniteTime)
      return;
    Nanos WaitTime =
        std::min(getResponseWaitTime(*Client.ServerConnection, Now),
                 Now - std::max(LastReleaseTime, LastReplyTime));
    if (Client.NextRequest == NoIndex && !NonBlockingInFlight &&
        WaitTime > std::min(Options.Timeout, Second)) {
      ++Result.BlockedCount;
      Client.ServerConnection->close();
      completeRequest(*Client.ServerConnection);
    } else if (WaitTime > Options.Timeout) {
      Client.ServerConnection->abortRequests(TimedOut);
    }
  }

  bool isDone() const override {
    return CompletedCount == Schedule.EventIndices.size();
  }

  void abandonRequests() override {
    bool WasInterrupted = Options.StopRequested && *Options.StopRequested;
    if (WasInterrupted)
      return;
    for (Connection &ServerConnection : Connections)
      ServerConnection.abortRequests(Result.ConnectionCount ? TimedOut
                                                            : "no connection");
    Result.SkippedByKind["the rest of the trace"] =
        Schedule.EventIndices.size() - CompletedCount;
    std::erase_if(Result.SkippedByKind,
                  [](const auto &Entry) { return !Entry.second; });
  }

  const Trace &Source;
  const ReplaySchedule &Schedule;
  std::vector<ReplayClient> Clients;
  /// For each request, the id of the same client's next request.
  std::vector<uint32_t> NextRequestIds;
  std::vector<RequestStatistics *> OperationStatistics;
  unsigned PipelineDepth;
  uint32_t TraceDatabase = 0, TargetDatabase = 0;

  size_t ReleasedCount = 0, CompletedCount = 0;
  /// The count of non-blocking requests in flight.
  size_t NonBlockingInFlight = 0;
  Nanos LastReleaseTime = InfiniteTime;
  /// Ready clients may have requests to send, waiting clients need a
  /// connection, and idle clients can release theirs.
  std::vector<uint32_t> ReadyClients;
  std::deque<uint32_t> WaitingClients, IdleClients;
  size_t CountedWaitingClients = 0;
  std::vector<Connection *> FreeConnections;
  Record UnpackedRecord;
};

} // namespace

Run replayTrace(const Trace &Source, const ReplaySchedule &Schedule,
                const Target &Server, const DriverOptions &Options) {
  if (Source.WireProtocol != Server.WireProtocol)
    throwError(
        "the trace contains {} requests, but the target's protocol is {}",
        Source.WireProtocol->Name, Server.WireProtocol->Name);
  return TraceDriver(Source, Schedule, Server, Options).runEventLoop();
}

} // namespace fire::load
