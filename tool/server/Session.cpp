#include "server/Session.h"

#include "abi/Control.h"
#include "exec/Supervisor.h"
#include "monitor/Record.h"
#include "support/Error.h"
#include "support/Process.h"
#include "support/Text.h"
#include "support/WaitStatus.h"

#include <arpa/inet.h>
#include <cstring>
#include <fcntl.h>
#include <future>
#include <netdb.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace fire {
namespace {

using Clock = std::chrono::steady_clock;

/// The server's process tree, which a subreaper kills even if `fire` is killed.
class ServerProcess {
public:
  explicit ServerProcess(const SessionRequest &Request)
      : LogPath(fs::temp_directory_path() / "fire-server-XXXXXX") {
    FileDescriptor LogFile(
        checkSyscall(mkstemp(LogPath.data()), "create " + LogPath));
    MonitorTask = std::async(std::launch::async, [this, &Request] {
      return monitor::recordCommand(
          makeShellArgs(fmt::format("exec >>{} 2>&1\n{}",
                                    quoteShellArgument(LogPath),
                                    Request.Command)),
          {Request.Interval, {}, false}, monitor::makeDefaultLauncher(),
          StopSource.get_token());
    });
  }
  ServerProcess(const ServerProcess &) = delete;
  ~ServerProcess() {
    StopSource.request_stop();
    if (MonitorTask.valid())
      MonitorTask.wait();
    unlink(LogPath.c_str());
  }

  bool waitForExit(std::chrono::milliseconds Timeout) const {
    return MonitorTask.wait_for(Timeout) == std::future_status::ready;
  }
  monitor::Recording stopServer() {
    StopSource.request_stop();
    return MonitorTask.get();
  }
  std::string readLog() const { return readFileOrEmpty(LogPath); }

private:
  std::string LogPath;
  std::stop_source StopSource;
  std::future<monitor::Recording> MonitorTask;
};

/// Accesses the control block of the current experiment, if there is one.
class FaultClock {
public:
  FaultClock() {
    if (const char *Path = getenv("FIRE_CONTROL"))
      File = FileDescriptor(open(Path, O_RDWR | O_CLOEXEC));
  }

  /// No trigger's time window opens until startClock().
  void suspendClock() const { setEpoch(UINT64_MAX); }
  void startClock() const {
    setEpoch(Nanoseconds(Clock::now().time_since_epoch()).count());
  }

  /// Stores the interval from the earliest window start to the latest window
  /// end in \p SessionRecord.
  void readWindow(Session &SessionRecord) const {
    FireControl Block{};
    if (!File || pread(File.get(), &Block, sizeof Block, 0) != sizeof Block ||
        !Block.FaultCount)
      return;
    uint64_t WindowStart = UINT64_MAX, WindowEnd = 0;
    for (const FireFault &Setting : std::span(Block.Faults, Block.FaultCount)) {
      WindowStart = std::min(WindowStart, Setting.Trigger.FromNs);
      WindowEnd =
          std::max(WindowEnd, Setting.Trigger.UntilNs ? Setting.Trigger.UntilNs
                                                      : UINT64_MAX);
    }
    SessionRecord.WindowStart = double(WindowStart) / 1e9;
    SessionRecord.WindowEnd =
        WindowEnd == UINT64_MAX ? 0 : double(WindowEnd) / 1e9;
  }

private:
  void setEpoch(uint64_t Epoch) const {
    if (File)
      checkSyscall(pwrite(File.get(), &Epoch, sizeof Epoch,
                          offsetof(FireControl, EpochNs)),
                   "write the trigger epoch to the control file");
  }

  FileDescriptor File;
};

bool acceptsConnections(const load::Target &Endpoint) {
  addrinfo Hints{.ai_socktype = SOCK_STREAM}, *Address = nullptr;
  if (int Status =
          getaddrinfo(Endpoint.Host.c_str(),
                      std::to_string(Endpoint.Port).c_str(), &Hints, &Address))
    throwError("cannot resolve the host '{}': {}", Endpoint.Host,
               gai_strerror(Status));
  std::unique_ptr<addrinfo, void (*)(addrinfo *)> AddressList(Address,
                                                              freeaddrinfo);
  for (; Address; Address = Address->ai_next) {
    FileDescriptor Socket(
        socket(Address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (!Socket)
      continue;
    timeval Timeout{.tv_sec = 1};
    setsockopt(Socket.get(), SOL_SOCKET, SO_SNDTIMEO, &Timeout, sizeof Timeout);
    if (connect(Socket.get(), Address->ai_addr, Address->ai_addrlen) == 0)
      return true;
  }
  return false;
}

bool isReady(const SessionRequest &Request, const ServerProcess &Process,
             Clock::time_point Deadline) {
  if (Process.readLog().find(Request.ReadyLog) == std::string::npos ||
      !acceptsConnections(Request.Server))
    return false;
  if (Request.ReadyCommand.empty())
    return true;
  // The command may be a program of the faulty build, and may never return.
  monitor::Recording ReadyCheck = monitor::recordCommand(
      makeShellArgs("unset FIRE_CONTROL FIRE_FAULT\nexec 2>/dev/null\n" +
                    Request.ReadyCommand),
      {10ms, std::max<Nanoseconds>(Deadline - Clock::now(), 100ms), false});
  return !ReadyCheck.IsTruncated && !ReadyCheck.Status;
}

void addTraffic(const load::Run &LoadRun, Session &SessionRecord) {
  load::RequestStatistics Total = LoadRun.computeTotal();
  SessionRecord.SentCount = Total.SentCount;
  SessionRecord.LostCount = LoadRun.LostCount;
  SessionRecord.MaxLatency = double(Total.Latency.Max) / 1e6;
  for (const auto &[Name, Statistics] : LoadRun.Operations)
    SessionRecord.Operations.push_back(
        {Name, Statistics.SentCount, Statistics.Digest});
  for (const auto &[Kind, Count] : LoadRun.Errors)
    SessionRecord.Failures.push_back({Kind, Count, Kind == load::TimedOut});
  if (Total.AbandonedCount)
    SessionRecord.Failures.push_back({"abandoned", Total.AbandonedCount, true});
  SessionRecord.SliceDuration = double(LoadRun.SliceWidth) / 1e9;
  for (const load::RequestStatistics &Statistics : LoadRun.Timeline)
    SessionRecord.Timeline.push_back(
        {Statistics.SuccessCount,
         Statistics.ErrorCount + Statistics.AbandonedCount,
         Statistics.Latency.SampleCount ? Statistics.Latency.getMean() / 1e3
                                        : 0});
}

std::string describeStatus(int RawStatus) {
  WaitStatus Status(RawStatus);
  return Status.HasExited ? fmt::format("exit status {}", Status.Code)
                          : std::string(strsignal(Status.Code));
}

} // namespace

void requireLoopback(const load::Target &Server) {
  in_addr Address{};
  if (toLowerCase(Server.Host) != "localhost" && Server.Host != "::1" &&
      (inet_pton(AF_INET, Server.Host.c_str(), &Address) != 1 ||
       ntohl(Address.s_addr) >> 24 != IN_LOOPBACKNET))
    throwError(
        "the server starts on this machine, so its target must be localhost or "
        "127.0.0.1, not {}",
        Server.Host);
}

SessionResult runSession(const SessionRequest &Request,
                         const load::TrafficSource &Load) {
  requireLoopback(Request.Server);
  if (acceptsConnections(Request.Server))
    throwError("another process is already listening on {}; use a different "
               "port for the server",
               Request.Server.Authority);
  SessionResult Result;
  Session &SessionRecord = Result.SessionRecord;
  FaultClock WindowClock;
  WindowClock.readWindow(SessionRecord);
  WindowClock.suspendClock();
  auto IsInterrupted = [&] {
    return Request.Options.StopRequested && *Request.Options.StopRequested;
  };

  ServerProcess Process(Request);
  Clock::time_point Deadline = Clock::now() + Request.StartTimeout;
  bool IsReady = false;
  while (!IsReady && !Process.waitForExit(10ms) && !IsInterrupted() &&
         Clock::now() < Deadline)
    IsReady = isReady(Request, Process, Deadline);
  if (IsReady) {
    std::atomic<bool> ShouldStop = false;
    load::DriverOptions Options = Request.Options;
    Options.StopRequested = &ShouldStop;
    Options.OnStart = [&] { WindowClock.startClock(); };
    Options.OnProgress = [&](load::Nanos, uint64_t) {
      ShouldStop = IsInterrupted() || Process.waitForExit(0ms);
    };
    Result.LoadRun = Load.runLoad(Request.Server, Options);
    addTraffic(*Result.LoadRun, SessionRecord);
    // A terminating server closes its sockets before its exit is observable.
    if (SessionRecord.LostCount)
      Process.waitForExit(1s);
  }

  monitor::Recording Recording = Process.stopServer();
  Result.Log = Process.readLog();
  if (IsInterrupted())
    throw Error("the session was interrupted by a signal",
                ExitCode::GateFailed);
  SessionRecord.Columns.assign(Recording.Samples.Values.begin(),
                               Recording.Samples.Values.end());
  if (!Recording.IsTruncated) {
    SessionRecord.State = IsReady ? Session::EndState::EndedUnderLoad
                                  : Session::EndState::EndedBeforeReady;
    SessionRecord.Status = Recording.Status;
    SessionRecord.FailureReason =
        fmt::format("the server ended {} ({})",
                    IsReady ? "under load" : "before it was ready",
                    describeStatus(Recording.Status));
    if (IsReady)
      Result.LoadRun->FailureReason = SessionRecord.FailureReason;
  } else if (!IsReady) {
    SessionRecord.State = Session::EndState::NeverReady;
    SessionRecord.FailureReason =
        fmt::format("the server was not ready within {:g} s",
                    double(Request.StartTimeout.count()) / 1e9);
  }
  return Result;
}

} // namespace fire
