// Runs a scenario. Each virtual user costs a few hundred bytes and an entry in
// a timer queue; it holds a connection only while it waits for a reply.
#include "load/core/HttpFields.h"
#include "load/driver/LoadDriver.h"
#include "load/scenario/VirtualUser.h"
#include "support/Error.h"

#include <queue>
#include <utility>

namespace fire::load {
namespace {

using Model = Scenario::Model;

class ScenarioDriver final : public LoadDriver {
public:
  ScenarioDriver(const Scenario &Spec, const Target &Server,
                 const DriverOptions &Options)
      : LoadDriver(Server, Options, 10'000), Spec(Spec),
        ArrivalPacer(Spec.Load),
        Seed(mixHash(Options.Seed, Options.Replication)), ArrivalRng(Seed),
        EndTime(std::llround(Spec.Load.Duration * 1e9)) {
    MaxDatabase = parseDatabaseNumber(Server).value_or(0);
    Buffer.BasePath = Server.Path;
    for (const Page &RequestPage : Spec.Pages) {
      validatePage(RequestPage);
      PageStatistics.push_back(&Result.Operations[RequestPage.Name]);
    }
    if (Spec.AbandonTimeout)
      TimeoutCheckPeriod = std::min(TimeoutCheckPeriod, 10 * Millisecond);
    if (Spec.LoadModel != Model::Users)
      scheduleNextArrival();
  }

private:
  struct User : VirtualUser {
    /// The user's index across all shards, or the arrival's in an open model.
    uint64_t GlobalIndex = 0;
    uint64_t VisitCount = 0, RequestCount = 0;
    int PageIndex = PageChoice::Exit;
    Nanos ScheduledTime = 0, AbandonTime = InfiniteTime;
    /// True during think time, and while waiting for a connection or a reply.
    bool IsBusy = false;
  };

  void validatePage(const Page &RequestPage) const {
    std::vector<std::string_view> Tokens;
    Tokens.reserve(RequestPage.RequestTokens.size());
    for (const Template &Token : RequestPage.RequestTokens)
      Tokens.emplace_back(Token.Segments[0].Text);
    if (!Server.WireProtocol->SupportsPipelining &&
        (Tokens.size() != 2 || !http::isMethod(Tokens[0])))
      throwError("{}: an HTTP request must be an uppercase method and a path, "
                 "as in 'GET /'",
                 RequestPage.Location);
    unsigned Traits = Server.WireProtocol->ClassifyRequest(Tokens);
    if (std::string_view SkipReason = getSkipReason(Traits, Options);
        !SkipReason.empty())
      throwError("{}: {} {}", RequestPage.Location, Tokens[0], SkipReason);
    if (Traits & (ChangesClientState | BeginsTransaction))
      throwError("{}: {} requires a dedicated connection, but virtual users "
                 "share a connection pool",
                 RequestPage.Location, Tokens[0]);
  }

  Nanos sendDueRequests(Nanos Now) override {
    // Bounded so that a backlog of due requests cannot starve reading replies.
    constexpr int MaxBatchSize = 256;
    if (Spec.LoadModel == Model::Users && Now >= NextUserUpdate)
      updateActiveUsers(Now);
    for (int I = 0; I < MaxBatchSize && NextArrival <= Now;
         ++I, scheduleNextArrival())
      handleArrival(Now);
    for (int I = 0;
         I < MaxBatchSize && !Timers.empty() && Timers.top().first <= Now;
         ++I) {
      auto [ScheduledTime, Id] = Timers.top();
      Timers.pop();
      handleTimer(Id, ScheduledTime, Now);
    }
    dispatchQueuedRequests(Now);
    IsScheduleComplete =
        Now >= EndTime && NextArrival == InfiniteTime && Timers.empty();
    return std::min({NextArrival,
                     Timers.empty() ? InfiniteTime : Timers.top().first,
                     NextUserUpdate, Now < EndTime ? EndTime : InfiniteTime});
  }

  /// Users whose index exceeds the load level finish their request and become
  /// idle.
  void updateActiveUsers(Nanos Now) {
    const Shape &Load = Spec.Load;
    double Time = Now / 1e9;
    uint64_t Level = Now < EndTime
                         ? std::llround(std::max(Load.computeLevel(Time), 0.0))
                         : 0;
    NextUserUpdate =
        Now >= EndTime ? InfiniteTime
        : Load.isConstantAt(Time)
            ? static_cast<Nanos>(std::ceil(Load.getNextBreakpoint(Time) * 1e9))
            : Now + Millisecond;
    for (uint64_t GlobalIndex = std::exchange(ActiveUserCount, Level);
         GlobalIndex < Level; ++GlobalIndex) {
      if (!Options.belongsToShard(GlobalIndex))
        continue;
      uint32_t Id = GlobalIndex / Options.ShardCount;
      Users.resize(std::max<size_t>(Users.size(), Id + 1));
      User &NewUser = Users[Id];
      NewUser.GlobalIndex = GlobalIndex;
      if (NewUser.IsBusy)
        continue;
      beginVisit(NewUser);
      // Spread the first requests over one think time, to start in the steady
      // state.
      const Delay &ThinkTime = Spec.Pages[NewUser.PageIndex].ThinkTime;
      double Fraction = ThinkTime.Kind == Delay::Distribution::Exponential
                            ? 1
                            : NewUser.Rng.nextUniform();
      scheduleTimer(
          Id, Now + static_cast<Nanos>(ThinkTime.sampleDuration(NewUser.Rng) *
                                       Fraction));
    }
  }

  /// Every shard computes all arrivals, and keeps those that belong to it.
  void scheduleNextArrival() {
    do
      CumulativeLoad += Spec.HasPoissonArrivals ? ArrivalRng.nextExponential()
                        : ArrivalCount          ? 1
                                                : 0.5;
    while (!Options.belongsToShard(ArrivalCount++));
    double Time = ArrivalPacer.advanceToArea(CumulativeLoad);
    NextArrival =
        std::isinf(Time) ? InfiniteTime : static_cast<Nanos>(Time * 1e9);
  }

  /// In the request-rate model, an arrival is the next request of an active
  /// visit.
  void handleArrival(Nanos Now) {
    constexpr size_t MaxUsers = 1'000'000;
    if (IdleUsers.empty() && Users.size() == MaxUsers) {
      Result.FailureReason =
          fmt::format("reached the limit of {} concurrent visits", MaxUsers);
      return;
    }
    uint32_t Id = IdleUsers.empty() ? Users.size() : IdleUsers.front();
    if (IdleUsers.empty())
      Users.emplace_back();
    else
      IdleUsers.pop_front();
    if (Users[Id].PageIndex == PageChoice::Exit) {
      Users[Id].GlobalIndex = ArrivalCount - 1;
      Users[Id].VisitCount = 0;
    }
    enqueueRequest(Id, NextArrival, Now);
  }

  void beginVisit(User &CurrentUser) {
    CurrentUser.startVisit(CurrentUser.GlobalIndex,
                           mixHash(mixHash(Seed, CurrentUser.GlobalIndex),
                                   CurrentUser.VisitCount++));
    CurrentUser.RequestCount = 0;
    CurrentUser.PageIndex = Spec.EntryPage.samplePage(CurrentUser.Rng);
  }

  void scheduleTimer(uint32_t Id, Nanos ExpiryTime) {
    Users[Id].IsBusy = ExpiryTime < EndTime;
    if (ExpiryTime < EndTime)
      Timers.emplace(ExpiryTime, Id);
  }

  void handleTimer(uint32_t Id, Nanos ScheduledTime, Nanos Now) {
    if (Spec.LoadModel == Model::Users &&
        Users[Id].GlobalIndex >= ActiveUserCount)
      Users[Id].IsBusy = false;
    else
      enqueueRequest(Id, ScheduledTime, Now);
  }

  void enqueueRequest(uint32_t Id, Nanos ScheduledTime, Nanos Now) {
    User &CurrentUser = Users[Id];
    if (CurrentUser.PageIndex == PageChoice::Exit)
      beginVisit(CurrentUser);
    Result.VisitCount += !CurrentUser.RequestCount++;
    CurrentUser.ScheduledTime = ScheduledTime;
    CurrentUser.AbandonTime =
        Spec.AbandonTimeout
            ? ScheduledTime +
                  Spec.AbandonTimeout->sampleDuration(CurrentUser.Rng)
            : InfiniteTime;
    ++PendingRequestCount;
    recordSent(*PageStatistics[CurrentUser.PageIndex], ScheduledTime);
    recordDispatch(ScheduledTime);
    QueuedUsers.push_back(Id);
    dispatchQueuedRequests(Now);
    Result.QueuedCount += !QueuedUsers.empty();
  }

  void dispatchQueuedRequests(Nanos Now) {
    while (!QueuedUsers.empty()) {
      uint32_t Id = QueuedUsers.front();
      if (!tryExpireRequest(Id, Now,
                            Connections.size() == MaxConnections &&
                                Now - Users[Id].ScheduledTime >
                                    Options.Timeout)) {
        if (Connection *NewConnection =
                IdleConnections.empty() ? addConnection() : nullptr)
          IdleConnections.push_back(NewConnection);
        if (IdleConnections.empty())
          return;
        sendRequest(Id, Now);
      }
      QueuedUsers.pop_front();
    }
  }

  void sendRequest(uint32_t Id, Nanos Now) {
    User &CurrentUser = Users[Id];
    const Page &RequestPage = Spec.Pages[CurrentUser.PageIndex];
    const Variable *UnsetVariable =
        CurrentUser.buildRequest(Spec, RequestPage, Buffer);
    // A value extracted from a reply may have changed the command.
    unsigned Traits =
        UnsetVariable ? 0 : Server.WireProtocol->ClassifyRequest(Buffer.Tokens);
    if (std::string_view SkipReason = getSkipReason(Traits, Options);
        UnsetVariable || !SkipReason.empty()) {
      recordError(*PageStatistics[CurrentUser.PageIndex], Now,
                  UnsetVariable ? "no value for ${" + UnsetVariable->Name + "}"
                                : SkipReason,
                  RequestPage.Location);
      return finishRequest(Id, Now, false);
    }
    // The most recently used connection is the least likely to be closed.
    Connection &ServerConnection = *IdleConnections.back();
    IdleConnections.pop_back();
    ServerConnection.ClientIndex = Id;
    ServerConnection.queueRequest(
        {Buffer.Tokens, Traits, MaxDatabase, Buffer.Headers, Buffer.Body,
         !RequestPage.NextPage.Pages.empty() ||
             !RequestPage.Extractions.empty(),
         !RequestPage.Extractions.empty()},
        {CurrentUser.ScheduledTime, Id}, StartTime + Now);
    ServerConnection.flush();
  }

  /// Ends the request if its AbandonTime has passed, or if \p HasTimedOut.
  bool tryExpireRequest(uint32_t Id, Nanos Now, bool HasTimedOut) {
    User &CurrentUser = Users[Id];
    RequestStatistics &Statistics = *PageStatistics[CurrentUser.PageIndex];
    if (Now >= CurrentUser.AbandonTime) {
      recordLatency(Statistics, CurrentUser.ScheduledTime,
                    CurrentUser.AbandonTime);
      ++Statistics.AbandonedCount;
      ++Result.getSlice(CurrentUser.AbandonTime).AbandonedCount;
    } else if (HasTimedOut) {
      recordLoss(Statistics, CurrentUser.ScheduledTime, TimedOut);
    } else {
      return false;
    }
    finishRequest(Id, Now, false);
    return true;
  }

  /// A failed request ends the visit.
  void finishRequest(uint32_t Id, Nanos Now, bool ContinuesVisit) {
    User &CurrentUser = Users[Id];
    const Page &RequestPage = Spec.Pages[CurrentUser.PageIndex];
    --PendingRequestCount;
    CurrentUser.PageIndex =
        ContinuesVisit ? RequestPage.NextPage.samplePage(CurrentUser.Rng)
                       : PageChoice::Exit;
    if (Spec.EndsAtEntry && CurrentUser.PageIndex == Spec.EntryPage.Pages[0])
      CurrentUser.PageIndex = PageChoice::Exit;
    if (Spec.LoadModel == Model::Requests ||
        (Spec.LoadModel == Model::Visits &&
         CurrentUser.PageIndex == PageChoice::Exit))
      return IdleUsers.push_back(Id);
    // Without a minimum delay, users with no think time would busy-loop when
    // the server is down.
    scheduleTimer(Id, Now + std::max(RequestPage.ThinkTime.sampleDuration(
                                         CurrentUser.Rng),
                                     ContinuesVisit ? 0 : 10 * Millisecond));
  }

  void onReply(Connection &ServerConnection,
               Connection::PendingRequest PendingRequest,
               const Reply &ServerReply, Nanos Now) override {
    IdleConnections.push_back(&ServerConnection);
    Now -= StartTime;
    if (tryExpireRequest(PendingRequest.Id, Now, false))
      return;
    User &CurrentUser = Users[PendingRequest.Id];
    recordReply(*PageStatistics[CurrentUser.PageIndex], PendingRequest.DueTime,
                Now, CurrentUser.PageIndex, ServerReply);
    CurrentUser.processReply(Spec.Pages[CurrentUser.PageIndex], ServerReply);
    finishRequest(PendingRequest.Id, Now, true);
  }

  void onRequestLost(Connection &ServerConnection,
                     Connection::PendingRequest PendingRequest,
                     std::string_view Reason) override {
    IdleConnections.push_back(&ServerConnection);
    recordLoss(*PageStatistics[Users[PendingRequest.Id].PageIndex],
               PendingRequest.DueTime, Reason);
    finishRequest(PendingRequest.Id, getElapsedTime(), false);
  }

  void checkTimeouts(Nanos Now) override {
    for (Connection &ServerConnection : Connections) {
      if (ServerConnection.InFlight.empty())
        continue;
      if (tryExpireRequest(ServerConnection.ClientIndex, Now, false)) {
        ServerConnection.close();
        IdleConnections.push_back(&ServerConnection);
      } else if (getResponseWaitTime(ServerConnection, Now) > Options.Timeout ||
                 Now > EndTime + 2 * Options.Timeout) {
        ServerConnection.abortRequests(TimedOut);
      }
    }
  }

  bool isDone() const override {
    return IsScheduleComplete && !PendingRequestCount;
  }

  void abandonRequests() override {
    if (!Result.ConnectionCount)
      for (Connection &ServerConnection : Connections)
        ServerConnection.abortRequests("no connection");
  }

  const Scenario &Spec;
  Pacer ArrivalPacer;
  uint64_t Seed;
  Random ArrivalRng;
  Nanos EndTime;
  std::vector<RequestStatistics *> PageStatistics;

  /// The shape's current user count, across all shards.
  uint64_t ActiveUserCount = 0;
  Nanos NextUserUpdate = Spec.LoadModel == Model::Users ? 0 : InfiniteTime;
  uint64_t ArrivalCount = 0;
  double CumulativeLoad = 0;
  Nanos NextArrival = InfiniteTime;

  std::deque<User> Users;
  using Timer = std::pair<Nanos, uint32_t>;
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> Timers;
  /// Users waiting for a connection, and users that an arrival can reuse.
  std::deque<uint32_t> QueuedUsers, IdleUsers;
  std::vector<Connection *> IdleConnections;
  uint64_t PendingRequestCount = 0;
  bool IsScheduleComplete = false;
  RequestBuffer Buffer;
};

} // namespace

Run runScenario(const Scenario &Spec, const Target &Server,
                const DriverOptions &Options) {
  return ScenarioDriver(Spec, Server, Options).runEventLoop();
}

} // namespace fire::load
