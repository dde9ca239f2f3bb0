#include "load/driver/Connection.h"

#include <utility>

namespace fire::load {

void Connection::queueRequest(const Request &OutgoingRequest,
                              PendingRequest InFlightRequest, Nanos Now) {
  if (!Transport) {
    Codec = Server.WireProtocol->CreateCodec(Server, MaxDatabase);
    HandshakeBytes = Codec->encodeHandshake();
    Transport = EventLoop.openSocket(*this);
  }
  if (InFlight.empty())
    LastActivityTime = Now;
  Codec->encodeRequest(OutgoingRequest, SendBuffer);
  InFlight.push_back(InFlightRequest);
}

void Connection::flush() {
  if (IsReady && !SendBuffer.empty())
    Transport->write(SendBuffer);
}

void Connection::close() {
  if (Transport)
    std::exchange(Transport, nullptr)->close();
  IsReady = false;
  SendBuffer.clear();
  InFlight.clear();
}

void Connection::abortRequests(std::string_view Reason) {
  if (!Transport)
    return;
  while (!InFlight.empty()) {
    PendingRequest InFlightRequest = InFlight.front();
    InFlight.pop_front();
    Driver.onRequestLost(*this, InFlightRequest, Reason);
  }
  close();
  Driver.onConnectionBroken(*this, Reason);
}

void Connection::onConnect() {
  if (HandshakeBytes.empty())
    onHandshakeComplete();
  else
    Transport->write(HandshakeBytes);
}

void Connection::onHandshakeComplete() {
  if (!Transport)
    return;
  IsReady = true;
  Driver.onConnectionOpened();
  flush();
}

void Connection::onData(std::string_view Bytes) {
  LastActivityTime = getMonotonicTime();
  Codec->decodeBytes(Bytes, *this);
}

void Connection::onClose(std::string_view Reason) {
  if (Reason.empty())
    Codec->handleEof(*this);
  abortRequests(Reason.empty() ? "connection closed by the server" : Reason);
}

void Connection::onReply(const Reply &IncomingReply) {
  if (InFlight.empty())
    return abortRequests("unsolicited reply: no request is pending");
  PendingRequest InFlightRequest = InFlight.front();
  InFlight.pop_front();
  Driver.onReply(*this, InFlightRequest, IncomingReply, LastActivityTime);
}

} // namespace fire::load
