#include "load/driver/Recorder.h"

#include "load/driver/Network.h"
#include "load/trace/TraceFile.h"
#include "support/Error.h"

#include <hiredis/hiredis.h>

namespace fire::load {
namespace {

class Recorder final : Socket::Listener {
public:
  Recorder(const Target &Server, const RecordOptions &Options)
      : Server(Server), Options(Options), EventLoop(Server),
        OutputFormat(
            chooseFormat(Options.Format, Options.File, *Server.WireProtocol)) {}

  uint64_t captureEvents() {
    constexpr Nanos ConnectTimeout = 10 * Second,
                    PollInterval = 100 * Millisecond;
    Transport = EventLoop.openSocket(*this);
    Deadline = getMonotonicTime() + ConnectTimeout;
    for (Nanos NextFlush = 0;
         Failure.empty() && !isEventLimitReached() &&
         getMonotonicTime() < Deadline &&
         !(Options.StopRequested && *Options.StopRequested);) {
      EventLoop.processEvents(
          std::min(Deadline, getMonotonicTime() + PollInterval));
      if (Writer && getMonotonicTime() > NextFlush) {
        Writer->flush();
        NextFlush = getMonotonicTime() + PollInterval;
      }
    }
    if (!Writer)
      throw Error(fmt::format("cannot record from {}: {}", Server.Name,
                              Failure.empty() ? "no reply" : Failure),
                  ExitCode::GateFailed);
    EventLoop.processEvents(getMonotonicTime());
    Writer->commitFile();
    if (!Failure.empty())
      throw Error(fmt::format("{}: {}; the {} events recorded so far are in {}",
                              Server.Name, Failure, Writer->EventCount,
                              Options.File.string()),
                  ExitCode::GateFailed);
    return Writer->EventCount;
  }

private:
  bool isEventLimitReached() const {
    return Options.MaxEvents && Writer &&
           Writer->EventCount >= Options.MaxEvents;
  }

  void onConnect() override {
    std::string HandshakeBytes =
        Server.WireProtocol->CreateCodec(Server, 0)->encodeHandshake();
    PendingSetupReplies = HandshakeBytes.empty() ? 1 : 2;
    Transport->write(HandshakeBytes += "MONITOR\r\n");
  }

  void onData(std::string_view Bytes) override {
    redisReaderFeed(Reader.get(), Bytes.data(), Bytes.size());
    while (Failure.empty() && !isEventLimitReached()) {
      void *RawReply = nullptr;
      if (redisReaderGetReply(Reader.get(), &RawReply) != REDIS_OK)
        Failure = "not a Redis reply";
      if (!RawReply)
        return;
      std::unique_ptr<redisReply, void (*)(void *)> Line(
          static_cast<redisReply *>(RawReply), freeReplyObject);
      handleLine(Line->type == REDIS_REPLY_STATUS, {Line->str, Line->len});
    }
  }

  void handleLine(bool IsStatusReply, std::string_view Line) {
    if (!IsStatusReply ||
        (Writer && !MonitorFormat.ParseLine(Line, ParsedRecord))) {
      Failure = "unexpected reply: " + std::string(Line.substr(0, 200));
    } else if (Writer) {
      Writer->writeRecord(ParsedRecord);
    } else if (!--PendingSetupReplies) {
      // Opened only after the handshake, so that a connection failure does not
      // overwrite an existing file.
      Writer.emplace(Options.File, OutputFormat, TraceWriter::Mode::Live);
      Deadline =
          Options.Duration ? getMonotonicTime() + Options.Duration : INT64_MAX;
      if (Options.OnStart)
        Options.OnStart();
    }
  }

  void onClose(std::string_view Reason) override {
    if (Failure.empty())
      Failure = Reason.empty() ? "connection closed by the server" : Reason;
  }

  const Target &Server;
  const RecordOptions &Options;
  Network EventLoop;
  const Format &OutputFormat, &MonitorFormat = findFormat("redis");
  std::shared_ptr<Socket> Transport;
  std::unique_ptr<redisReader, void (*)(redisReader *)> Reader{
      redisReaderCreate(), redisReaderFree};
  std::optional<TraceWriter> Writer;
  Record ParsedRecord;
  int PendingSetupReplies = 0;
  Nanos Deadline = 0;
  std::string Failure;
};

} // namespace

uint64_t recordTraffic(const Target &Server, const RecordOptions &Options) {
  if (Server.WireProtocol->Name != "redis")
    throwError("--target must be a Redis server, but its protocol is {}; for a "
               "web server, use its access log as the trace",
               Server.WireProtocol->Name);
  return Recorder(Server, Options).captureEvents();
}

} // namespace fire::load
