// A protocol codec on a socket. It connects on the first request, and completes
// each request exactly once, with a reply or as lost.
#pragma once

#include "load/driver/Network.h"

#include <deque>

namespace fire::load {

class Connection final : Socket::Listener, ProtocolCodec::Listener {
public:
  struct PendingRequest {
    Nanos DueTime;
    /// The request id that the driver assigned.
    uint32_t Id;
  };

  /// These callbacks must not call into the connection; they defer that work.
  struct Observer {
    virtual void onConnectionOpened() = 0;
    virtual void onReply(Connection &, PendingRequest, const Reply &,
                         Nanos Now) = 0;
    virtual void onRequestLost(Connection &, PendingRequest,
                               std::string_view Reason) = 0;
    /// The connection failed, whether or not requests were lost.
    virtual void onConnectionBroken(Connection &, std::string_view Reason) = 0;
  };

  Connection(Network &EventLoop, const Target &Server, uint32_t MaxDatabase,
             Observer &Driver)
      : EventLoop(EventLoop), Server(Server), MaxDatabase(MaxDatabase),
        Driver(Driver) {}
  Connection(const Connection &) = delete;
  ~Connection() { close(); }

  /// Queues the request until flush().
  void queueRequest(const Request &OutgoingRequest,
                    PendingRequest InFlightRequest, Nanos Now);
  void flush();
  /// Closes the socket and discards the pending requests without reporting
  /// them.
  void close();
  /// Closes the socket and reports the pending requests as lost.
  void abortRequests(std::string_view Reason);

  bool isOpen() const { return Transport != nullptr; }
  bool isSubscribed() const { return isOpen() && Codec->isSubscribed(); }

  std::deque<PendingRequest> InFlight;
  /// When bytes last arrived or, if later, when InFlight became non-empty.
  Nanos LastActivityTime = 0;
  /// The client or virtual user that the connection is assigned to.
  uint32_t ClientIndex = UINT32_MAX;

private:
  void onConnect() override;
  void onData(std::string_view Bytes) override;
  void onClose(std::string_view Reason) override;
  void onReply(const Reply &IncomingReply) override;
  void onHandshakeComplete() override;
  void onStreamEnd(std::string_view Reason) override { abortRequests(Reason); }

  Network &EventLoop;
  const Target &Server;
  uint32_t MaxDatabase;
  Observer &Driver;
  std::shared_ptr<Socket> Transport;
  /// Not destroyed by close(), which may run inside one of its callbacks.
  std::unique_ptr<ProtocolCodec> Codec;
  std::string HandshakeBytes, SendBuffer;
  bool IsReady = false;
};

} // namespace fire::load
