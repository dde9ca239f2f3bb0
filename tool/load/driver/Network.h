// Sockets to one target, and their event loop. Only Network.cpp includes Asio,
// which is slow to compile.
#pragma once

#include "load/core/Histogram.h"
#include "load/core/Target.h"

namespace fire::load {

/// Reads std::chrono::steady_clock.
Nanos getMonotonicTime();

class Socket {
public:
  /// Called only from Network::processEvents, and never after close().
  struct Listener {
    virtual void onConnect() = 0;
    virtual void onData(std::string_view Bytes) = 0;
    /// \p Reason is empty if the server closed the connection cleanly.
    virtual void onClose(std::string_view Reason) = 0;
  };

  virtual ~Socket() = default;
  /// Sends and clears \p Bytes. The socket must be connected.
  virtual void write(std::string &Bytes) = 0;
  virtual void close() = 0;
};

class Network {
public:
  explicit Network(const Target &Server);
  ~Network();

  /// The socket stays alive until it is closed, and must not outlive this
  /// object.
  std::shared_ptr<Socket> openSocket(Socket::Listener &EventListener);
  /// Runs the ready handlers. If there are none, blocks until an event occurs
  /// or \p Deadline passes.
  void processEvents(Nanos Deadline);

  struct State;

private:
  std::unique_ptr<State> Impl;
};

} // namespace fire::load
