// The first input byte selects the protocol and the requests. The second is the
// size of the chunks in which the remaining bytes are decoded.
#include "Fuzz.h"
#include "load/core/Target.h"

namespace fire::load {
namespace {

struct Client final : ProtocolCodec::Listener {
  void onReply(const Reply &) override {
    assertInvariant(PendingReplies-- > 0);
  }
  void onHandshakeComplete() override {}
  void onStreamEnd(std::string_view) override { HasEnded = true; }

  void sendRequest(ProtocolCodec &Codec, const Protocol &WireProtocol,
                   const std::vector<std::string_view> &Tokens) {
    std::string EncodedBytes;
    Codec.encodeRequest(
        {Tokens, WireProtocol.ClassifyRequest(Tokens), 0, "", "", true, true},
        EncodedBytes);
    ++PendingReplies;
  }

  int PendingReplies = 0;
  bool HasEnded = false;
};

} // namespace
} // namespace fire::load

void fire::fuzzInput(std::string_view Input) {
  using namespace load;
  if (Input.size() < 2)
    return;
  bool IsHttp = Input[0] & 1, UseAlternateRequest = Input[0] & 2;
  size_t ChunkSize = static_cast<uint8_t>(Input[1]) + 1;
  Target Server =
      Target::parseUrl(IsHttp ? "http://localhost" : "redis://:a@localhost");
  const Protocol &WireProtocol = *Server.WireProtocol;
  auto Codec = WireProtocol.CreateCodec(Server, 0);
  Codec->encodeHandshake();
  Client TestClient;
  for (size_t Offset = 2; Offset < Input.size() && !TestClient.HasEnded;
       Offset += ChunkSize) {
    if (!TestClient.PendingReplies && IsHttp)
      TestClient.sendRequest(*Codec, WireProtocol,
                             {UseAlternateRequest ? "HEAD" : "GET", "/"});
    else if (!TestClient.PendingReplies)
      for (std::string_view Name :
           {"MGET", UseAlternateRequest ? "SUBSCRIBE" : "SUNION"})
        TestClient.sendRequest(*Codec, WireProtocol, {Name, "a", "b"});
    Codec->decodeBytes(Input.substr(Offset, ChunkSize), TestClient);
  }
  if (!TestClient.HasEnded)
    Codec->handleEof(TestClient);
}
