#include "load/driver/Network.h"

#include "support/Error.h"
#include "support/Text.h"

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

namespace fire::load {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using Executor = asio::io_context::executor_type;

Nanos getMonotonicTime() { return Clock::now().time_since_epoch().count(); }

struct Network::State {
  Target Server;
  std::optional<asio::ssl::context> TlsContext;
  // The loop is single-threaded, so Asio's locking is disabled.
  asio::io_context Loop{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE};
  asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor> Timer{
      Loop};
  Nanos TimerDeadline = INT64_MAX;
  std::vector<tcp::endpoint> Addresses;
};

namespace {

class AsioSocket final : public Socket,
                         public std::enable_shared_from_this<AsioSocket> {
public:
  AsioSocket(Network::State &NetworkState, Listener &EventListener)
      : NetworkState(NetworkState), EventListener(&EventListener),
        TcpSocket(NetworkState.Loop) {}

  void connect() {
    asio::async_connect(
        TcpSocket, NetworkState.Addresses,
        [Self = shared_from_this()](error_code ErrorCode, const auto &) {
          if (!Self->handleError(ErrorCode))
            Self->startHandshake();
        });
  }

  void write(std::string &Bytes) override {
    if (QueuedBytes.empty())
      QueuedBytes.swap(Bytes);
    else
      QueuedBytes += Bytes;
    Bytes.clear();
    if (WriteBuffer.empty())
      writeQueuedBytes();
  }

  void close() override {
    EventListener = nullptr;
    error_code IgnoredError;
    std::ignore = TcpSocket.close(IgnoredError);
  }

private:
  using PlainSocket = asio::basic_stream_socket<tcp, Executor>;

  bool handleError(error_code ErrorCode) {
    if (ErrorCode && EventListener) {
      Listener *SavedListener = EventListener;
      close();
      bool IsCleanClose = ErrorCode == asio::error::eof ||
                          ErrorCode == asio::ssl::error::stream_truncated;
      SavedListener->onClose(IsCleanClose ? ""
                                          : toLowerCase(ErrorCode.message()));
    }
    return !EventListener;
  }

  void startHandshake() {
    error_code IgnoredError;
    std::ignore = TcpSocket.set_option(tcp::no_delay(true), IgnoredError);
    if (!NetworkState.TlsContext)
      return completeConnect();
    SSL *Session =
        TlsStream.emplace(TcpSocket, *NetworkState.TlsContext).native_handle();
    const char *Host = NetworkState.Server.Host.c_str();
    // An IP address is verified as an address, and is never sent in SNI.
    if (!X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(Session), Host)) {
      SSL_set1_host(Session, Host);
      SSL_set_tlsext_host_name(Session, Host);
    }
    TlsStream->async_handshake(
        asio::ssl::stream_base::client,
        [Self = shared_from_this()](error_code ErrorCode) {
          if (!Self->handleError(ErrorCode))
            Self->completeConnect();
        });
  }

  void completeConnect() {
    EventListener->onConnect();
    startRead();
  }

  void startRead() {
    if (!EventListener)
      return;
    auto OnComplete = [Self = shared_from_this()](error_code ErrorCode,
                                                  size_t Size) {
      if (Self->handleError(ErrorCode))
        return;
      std::vector<char> &ReadBuffer = Self->ReadBuffer;
      Self->EventListener->onData({ReadBuffer.data(), Size});
      // Grow on demand, so that thousands of idle sockets use little memory.
      if (Size == ReadBuffer.size() && Size < 1 << 17)
        ReadBuffer.resize(4 * Size);
      Self->startRead();
    };
    if (TlsStream)
      TlsStream->async_read_some(asio::buffer(ReadBuffer),
                                 std::move(OnComplete));
    else
      TcpSocket.async_read_some(asio::buffer(ReadBuffer),
                                std::move(OnComplete));
  }

  void writeQueuedBytes() {
    WriteBuffer.swap(QueuedBytes);
    // The read handler reports errors, after any reply that preceded them.
    auto OnComplete = [Self = shared_from_this()](error_code ErrorCode,
                                                  size_t) {
      Self->WriteBuffer.clear();
      if (!ErrorCode && Self->EventListener && !Self->QueuedBytes.empty())
        Self->writeQueuedBytes();
    };
    if (TlsStream)
      asio::async_write(*TlsStream, asio::buffer(WriteBuffer),
                        std::move(OnComplete));
    else
      asio::async_write(TcpSocket, asio::buffer(WriteBuffer),
                        std::move(OnComplete));
  }

  Network::State &NetworkState;
  Listener *EventListener;
  PlainSocket TcpSocket;
  std::optional<asio::ssl::stream<PlainSocket &>> TlsStream;
  std::vector<char> ReadBuffer = std::vector<char>(2048);
  std::string QueuedBytes, WriteBuffer;
};

} // namespace

Network::Network(const Target &Server) : Impl(std::make_unique<State>()) {
  Impl->Server = Server;
  error_code ErrorCode;
  for (const auto &Entry :
       tcp::resolver(Impl->Loop)
           .resolve(Server.Host, std::to_string(Server.Port),
                    tcp::resolver::numeric_service, ErrorCode))
    Impl->Addresses.push_back(Entry.endpoint());
  if (ErrorCode)
    throwError("cannot resolve the host '{}': {}", Server.Host,
               ErrorCode.message());
  if (!Server.UseTls)
    return;
  asio::ssl::context &TlsContext =
      Impl->TlsContext.emplace(asio::ssl::context::tls_client);
  TlsContext.set_verify_mode(Server.Insecure ? asio::ssl::verify_none
                                             : asio::ssl::verify_peer);
  if (!Server.CaFile.empty() &&
      TlsContext.load_verify_file(Server.CaFile, ErrorCode))
    throwError("cannot read certificates from {}: {}", Server.CaFile,
               ErrorCode.message());
  if (Server.CaFile.empty() && !Server.Insecure)
    TlsContext.set_default_verify_paths();
}

Network::~Network() = default;

std::shared_ptr<Socket> Network::openSocket(Socket::Listener &EventListener) {
  auto NewSocket = std::make_shared<AsioSocket>(*Impl, EventListener);
  NewSocket->connect();
  return NewSocket;
}

void Network::processEvents(Nanos Deadline) {
  State &LoopState = *Impl;
  // Setting the timer is a system call, and an early wakeup is harmless.
  if (Deadline < LoopState.TimerDeadline) {
    LoopState.TimerDeadline = Deadline;
    LoopState.Timer.expires_at(Clock::time_point(Clock::duration(Deadline)));
    LoopState.Timer.async_wait([&LoopState, Deadline](error_code ErrorCode) {
      if (!ErrorCode && LoopState.TimerDeadline == Deadline)
        LoopState.TimerDeadline = INT64_MAX;
    });
  }
  LoopState.Loop.restart();
  if (!LoopState.Loop.poll()) {
    LoopState.Loop.run_one();
    LoopState.Loop.poll();
  }
}

} // namespace fire::load
