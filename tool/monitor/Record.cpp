#include "monitor/Record.h"

#include "monitor/Nvml.h"
#include "monitor/Sampler.h"
#include "monitor/Subreaper.h"
#include "support/Error.h"
#include "support/Files.h"

#include <cmath>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fire::monitor {
namespace {

using namespace std::chrono;
using Clock = steady_clock;

constexpr double MiB = 1 << 20;

struct Sample {
  nanoseconds Elapsed{};
  Usage ResourceUsage;
  GpuUsage Gpus;
};

/// Collects the samples of one run.
class SampleRecorder {
public:
  /// Loads the GPU driver, which is slow, so construct it before the run
  /// starts.
  explicit SampleRecorder(const SamplingOptions &Options)
      : Options(Options), HasGpus(Options.SampleGpus && sampleGpus()) {}

  /// Samples until one of \p Events is ready (returns true) or the window ends
  /// (returns false).
  bool sampleUntilEvent(Sampler &Tree, std::vector<pollfd> Events) {
    nanoseconds End =
        Options.Window.count() ? Options.Window : nanoseconds::max();
    for (nanoseconds Elapsed{}; Elapsed < End;) {
      // Due times are relative to StartTime, so that delays do not accumulate.
      // A load over a small fraction of an interval would be noise, so a very
      // late sample replaces the next one.
      int64_t Tick = (Elapsed + Options.Interval * 3 / 2) / Options.Interval;
      nanoseconds DueTime = std::min(Tick * Options.Interval, End);
      nanoseconds RemainingTime =
          std::max(StartTime + DueTime - Clock::now(), 0ns);
      timespec Timeout{RemainingTime / 1s, (RemainingTime % 1s).count()};
      int ReadyCount = ppoll(Events.data(), Events.size(), &Timeout, nullptr);
      if (ReadyCount > 0)
        return true;
      if (ReadyCount < 0 && errno != EINTR)
        throwSystemError("wait for the next sample");
      if (ReadyCount == 0) {
        Elapsed = Clock::now() - StartTime;
        addSample(Elapsed, Tree.takeSample());
      }
    }
    return false;
  }

  /// Adds \p Totals as the last sample, at \p Elapsed. If all processes have
  /// exited, the row repeats the last sampled levels.
  void addFinalSample(nanoseconds Elapsed, Usage Totals, uint64_t PeakBytes) {
    while (!Samples.empty() && (Samples.back().Elapsed > Elapsed - 1us ||
                                !Samples.back().ResourceUsage.RssBytes))
      Samples.pop_back();
    if (!Totals.RssBytes) {
      Usage Last = Samples.empty() ? Usage{.RssBytes = PeakBytes, .Threads = 1}
                                   : Samples.back().ResourceUsage;
      Last.raiseCounters(Totals);
      Totals = Last;
    }
    if (!Samples.empty() &&
        Elapsed - Samples.back().Elapsed < Options.Interval / 2)
      Samples.pop_back();
    addSample(std::max<nanoseconds>(Elapsed, 1us), Totals);
  }

  Profile buildProfile(const Usage &InitialUsage, uint64_t PeakBytes) const {
    Profile Run;
    Usage Previous = InitialUsage;
    double PreviousTime = 0, Peak = 0;
    for (const auto &[Elapsed, ResourceUsage, Gpus] : Samples) {
      // Round as the CSV file does, so that the totals survive a round trip.
      double CurrentTime =
          duration<double>(round<microseconds>(Elapsed)).count();
      Peak = std::max(Peak, ResourceUsage.RssBytes / MiB);
      Run[Time].push_back(CurrentTime);
      Run[Cpu].push_back(
          (ResourceUsage.CpuNanoseconds - Previous.CpuNanoseconds) / 1e7 /
          (CurrentTime - PreviousTime));
      Run[Rss].push_back(ResourceUsage.RssBytes / MiB);
      Run[IoOps].push_back(ResourceUsage.IoOps - Previous.IoOps);
      Run[IoBytes].push_back(ResourceUsage.IoBytes - Previous.IoBytes);
      Run[Threads].push_back(ResourceUsage.Threads);
      Run[Descriptors].push_back(ResourceUsage.Descriptors);
      Run[ContextSwitches].push_back(ResourceUsage.ContextSwitches -
                                     Previous.ContextSwitches);
      Run[PageFaults].push_back(ResourceUsage.PageFaults - Previous.PageFaults);
      Run[PeakRss].push_back(Peak);
      if (HasGpus) {
        Run[Gpu].push_back(Gpus.Percent);
        Run[GpuMemory].push_back(Gpus.Bytes / MiB);
      }
      Previous = ResourceUsage;
      PreviousTime = CurrentTime;
    }
    Run[PeakRss].back() = std::max(Peak, PeakBytes / MiB);
    return Run;
  }

  Clock::time_point StartTime;

private:
  void addSample(nanoseconds Elapsed, const Usage &ResourceUsage) {
    if (HasGpus)
      LatestGpus = sampleGpus().value_or(LatestGpus);
    Samples.push_back({Elapsed, ResourceUsage, LatestGpus});
  }

  SamplingOptions Options;
  bool HasGpus;
  GpuUsage LatestGpus;
  std::vector<Sample> Samples;
};

/// A running fire-keeper. The destructor also terminates the command.
class Subreaper {
public:
  Subreaper(std::vector<std::string> Command, const Launcher &LaunchCommand) {
    int Sockets[2], OptionValue = 1;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, Sockets) != 0)
      throwSystemError("create a socket pair for fire-keeper");
    Channel = FileDescriptor(Sockets[0]);
    FileDescriptor ChildSocket(Sockets[1]);
    // Makes the kernel report fire-keeper's PID, translated to our namespace.
    setsockopt(Channel.get(), SOL_SOCKET, SO_PASSCRED, &OptionValue,
               sizeof OptionValue);
    Command.insert(Command.begin(), getInstallPrefix() / "libexec/fire-keeper");
    WaitForExit = LaunchCommand(Command, ChildSocket.get());
  }

  ~Subreaper() {
    shutdown(Channel.get(), SHUT_RDWR);
    WaitForExit();
  }

  SubreaperReport receiveReport() {
    SubreaperReport Report;
    iovec Body{&Report, sizeof Report};
    alignas(cmsghdr) char Control[CMSG_SPACE(sizeof(ucred))];
    msghdr Message{.msg_iov = &Body,
                   .msg_iovlen = 1,
                   .msg_control = Control,
                   .msg_controllen = sizeof Control};
    if (TEMP_FAILURE_RETRY(recvmsg(Channel.get(), &Message, 0)) !=
        sizeof Report)
      throw Error(
          "the process was killed before its resource usage was recorded",
          ExitCode::BadTarget);
    ucred Sender;
    std::memcpy(&Sender, Control + CMSG_LEN(0), sizeof Sender);
    Pid = Sender.pid;
    return Report;
  }

  void stopCommand() { send(Channel.get(), "", 1, MSG_NOSIGNAL); }

  FileDescriptor Channel;
  pid_t Pid = 0;

private:
  std::function<void()> WaitForExit;
};

Usage convertUsage(const rusage &ResourceUsage) {
  auto ToNanoseconds = [](timeval Duration) -> uint64_t {
    return Duration.tv_sec * 1'000'000'000 + Duration.tv_usec * 1000;
  };
  return {.CpuNanoseconds = ToNanoseconds(ResourceUsage.ru_utime) +
                            ToNanoseconds(ResourceUsage.ru_stime),
          .ContextSwitches = static_cast<uint64_t>(ResourceUsage.ru_nvcsw +
                                                   ResourceUsage.ru_nivcsw),
          .PageFaults = static_cast<uint64_t>(ResourceUsage.ru_minflt +
                                              ResourceUsage.ru_majflt)};
}

} // namespace

Launcher makeDefaultLauncher(bool ShowOutput) {
  return [=](const std::vector<std::string> &Arguments, int Channel) {
    std::vector<char *> Argv(Arguments.size() + 1);
    for (size_t I = 0; I < Arguments.size(); ++I)
      Argv[I] = const_cast<char *>(Arguments[I].c_str());
    posix_spawn_file_actions_t FileActions;
    posix_spawn_file_actions_init(&FileActions);
    posix_spawn_file_actions_adddup2(&FileActions, Channel, SubreaperChannel);
    posix_spawn_file_actions_addopen(&FileActions, 0, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_adddup2(&FileActions, ShowOutput ? 2 : 0, 1);
    pid_t Child = 0;
    int ErrorCode = posix_spawn(&Child, Argv[0], &FileActions, nullptr,
                                Argv.data(), environ);
    posix_spawn_file_actions_destroy(&FileActions);
    if (ErrorCode)
      throwError("cannot start {}: {}", Arguments[0], std::strerror(ErrorCode));
    return [Child] { TEMP_FAILURE_RETRY(waitpid(Child, nullptr, 0)); };
  };
}

Recording recordCommand(const std::vector<std::string> &Command,
                        const SamplingOptions &Options,
                        const Launcher &LaunchCommand,
                        const std::stop_token &Stop) {
  SampleRecorder Recorder(Options);
  Subreaper Reaper(Command, LaunchCommand);
  SubreaperReport StartReport = Reaper.receiveReport();
  if (StartReport.StartError)
    throwError("cannot start {}: {}", Command[0],
               std::strerror(StartReport.StartError));
  Recorder.StartTime = Clock::time_point(nanoseconds(StartReport.Nanoseconds));
  Sampler Tree(Reaper.Pid, Sampler::RootKind::Subreaper);

  FileDescriptor StopEvent(eventfd(0, EFD_CLOEXEC));
  std::stop_callback OnStop(Stop, [&] { eventfd_write(StopEvent.get(), 1); });
  bool IsTruncated = !Recorder.sampleUntilEvent(
      Tree, {{Reaper.Channel.get(), POLLIN, 0}, {StopEvent.get(), POLLIN, 0}});
  if (!IsTruncated && Stop.stop_requested()) {
    IsTruncated = true;
    Recorder.addFinalSample(Clock::now() - Recorder.StartTime,
                            Tree.takeSample(), 0);
  }
  if (IsTruncated)
    Reaper.stopCommand();
  SubreaperReport ExitReport = Reaper.receiveReport();
  uint64_t PeakBytes = ExitReport.ResourceUsage.ru_maxrss * 1024;
  if (!IsTruncated) {
    Usage Totals = Tree.takeSample();
    Totals.raiseCounters(convertUsage(ExitReport.ResourceUsage));
    Recorder.addFinalSample(
        nanoseconds(ExitReport.Nanoseconds - StartReport.Nanoseconds), Totals,
        PeakBytes);
  }
  return {Recorder.buildProfile({}, PeakBytes), IsTruncated,
          IsTruncated ? 0 : ExitReport.Status};
}

Profile recordProcess(pid_t Pid, const SamplingOptions &Options,
                      const std::stop_token &Stop) {
  SampleRecorder Recorder(Options);
  Sampler Tree(Pid, Sampler::RootKind::Measured);
  FileDescriptor PidFd(syscall(SYS_pidfd_open, Pid, 0));
  FileDescriptor StopEvent(eventfd(0, EFD_CLOEXEC));
  if (!PidFd || !StopEvent)
    throwSystemError(fmt::format("monitor process {}", Pid));
  std::stop_callback OnStop(Stop, [&] { eventfd_write(StopEvent.get(), 1); });
  bool IsRestricted = !Tree.hasFullAccess();

  Recorder.StartTime = Clock::now();
  Usage InitialUsage = Tree.takeSample();
  if (Recorder.sampleUntilEvent(
          Tree, {{PidFd.get(), POLLIN, 0}, {StopEvent.get(), POLLIN, 0}}))
    Recorder.addFinalSample(Clock::now() - Recorder.StartTime,
                            Tree.takeSample(), InitialUsage.RssBytes);
  Profile Run = Recorder.buildProfile(InitialUsage, InitialUsage.RssBytes);
  if (IsRestricted)
    for (Column UnreadableColumn : {IoOps, IoBytes, Descriptors})
      Run[UnreadableColumn].clear();
  return Run;
}

} // namespace fire::monitor
