// Runs one server session: start, wait for readiness, apply load, stop. In a
// campaign, `fire serve` does this inside the sandbox and serializes a Session
// to a file for the oracle.
#pragma once

#include "load/driver/Load.h"

namespace fire {

struct SessionRequest {
  std::string Command;
  /// If both are empty, the server is ready when its port accepts a connection.
  std::string ReadyLog, ReadyCommand;
  std::chrono::nanoseconds StartTimeout{}, Interval{};
  load::Target Server;
  load::DriverOptions Options;
};

struct Session {
  enum class EndState { Served, NeverReady, EndedBeforeReady, EndedUnderLoad };
  struct Operation {
    std::string Name;
    uint64_t SentCount = 0, Digest = 0;
  };
  struct Failure {
    std::string Kind;
    uint64_t Count = 0;
    bool IsTimeout = false; ///< The client stopped waiting for a reply.
  };
  struct TimeSlice {
    uint64_t SuccessCount = 0, FailureCount = 0;
    double Latency = 0; ///< Mean over the requests scheduled in the slice.
  };

  EndState State = EndState::Served;
  int Status = 0; ///< The wait(2) status, if the server exited on its own.
  std::string FailureReason; ///< Empty if State is Served.
  uint64_t SentCount = 0;
  uint64_t LostCount = 0; ///< Requests that got no reply.
  std::vector<Operation> Operations;
  std::vector<Failure> Failures;

  // All times are in seconds, relative to the start of the load.
  double MaxLatency = 0, SliceDuration = 0;
  std::vector<TimeSlice> Timeline;
  double WindowStart = 0, WindowEnd = 0; ///< 0 means unbounded.

  /// The server's resource usage: the columns of a monitor::Profile.
  std::vector<std::vector<double>> Columns;
};

struct SessionResult {
  Session SessionRecord;
  std::optional<load::Run> LoadRun; ///< nullopt if it was never ready.
  std::string Log;                  ///< The server's stdout and stderr.
};

/// Throws unless \p Server is a loopback address.
void requireLoopback(const load::Target &Server);

/// Kills all server processes before returning.
SessionResult runSession(const SessionRequest &Request,
                         const load::TrafficSource &Load);

} // namespace fire
