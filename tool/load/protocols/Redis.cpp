// The Redis codec. hiredis parses the replies, which are hashed instead of
// stored.
#include "load/core/Random.h"
#include "load/core/Target.h"
#include "load/protocols/RedisCommands.h"
#include "support/Hash.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <hiredis/read.h>

#include <charconv>
#include <deque>
#include <map>
#include <set>
#include <utility>

namespace fire::load {
namespace {

char *writeLengthPrefix(char *Out, char TypeByte, size_t Size) {
  *Out = TypeByte;
  Out = std::to_chars(Out + 1, Out + 12, Size).ptr;
  *Out++ = '\r';
  *Out++ = '\n';
  return Out;
}

void encodeCommand(TokenList Tokens, std::string &Out) {
  size_t Start = Out.size(), MaxSize = 16;
  for (std::string_view Token : Tokens)
    MaxSize += Token.size() + 16;
  Out.resize(Start + MaxSize);
  char *End = writeLengthPrefix(&Out[Start], '*', Tokens.size());
  for (std::string_view Token : Tokens) {
    End = std::copy(Token.begin(), Token.end(),
                    writeLengthPrefix(End, '$', Token.size()));
    *End++ = '\r';
    *End++ = '\n';
  }
  Out.resize(End - Out.data());
}

class RedisCodec final : public ProtocolCodec {
public:
  RedisCodec(const Target &Server, uint32_t MaxDatabase)
      : Server(Server), MaxDatabase(MaxDatabase),
        Reader(redisReaderCreateWithFunctions(&ReaderCallbacks),
               redisReaderFree) {
    Reader->privdata = this;
  }

  /// Selects MaxDatabase first, so that no later SELECT can fail and leave
  /// commands to run in the wrong database.
  std::string encodeHandshake() override {
    std::string Out;
    if (!Server.Password.empty()) {
      std::vector<std::string_view> Tokens = {"AUTH", Server.Password};
      if (!Server.User.empty())
        Tokens.insert(Tokens.begin() + 1, Server.User);
      encodeCommand(Tokens, Out);
      ExpectedReplies.push_back({.IsInternal = true});
    }
    if (MaxDatabase)
      encodeSelect(MaxDatabase, true, Out);
    PendingHandshakeReplies = ExpectedReplies.size();
    return Out;
  }

  void encodeRequest(const Request &OutgoingRequest,
                     std::string &Out) override {
    Transaction.applyTraits(OutgoingRequest.Traits);
    if (OutgoingRequest.Traits & SelectsDatabase)
      return encodeSelect(OutgoingRequest.Database, false, Out);
    if (OutgoingRequest.Database != Database)
      encodeSelect(OutgoingRequest.Database, true, Out);
    encodeCommand(OutgoingRequest.Tokens, Out);
    ExpectedReplies.push_back({OutgoingRequest.Traits & ChangesSubscriptions
                                   ? updateSubscriptions(OutgoingRequest.Tokens)
                                   : 1,
                               false,
                               (OutgoingRequest.Traits & UnorderedReply) != 0,
                               OutgoingRequest.CaptureBody});
    // A SELECT in a transaction has no effect if the transaction fails.
    if (OutgoingRequest.Traits & EndsTransaction &&
        std::exchange(IsSelectQueued, false))
      Database = UINT32_MAX;
  }

  void decodeBytes(std::string_view Bytes, Listener &EventListener) override {
    // hiredis moves its unread bytes after each kilobyte of replies, so feed it
    // small chunks.
    constexpr size_t ChunkSize = 4096;
    for (size_t Offset = 0; Offset < Bytes.size(); Offset += ChunkSize) {
      redisReaderFeed(Reader.get(), &Bytes[Offset],
                      std::min(ChunkSize, Bytes.size() - Offset));
      for (;;) {
        void *RawReply = nullptr;
        if (redisReaderGetReply(Reader.get(), &RawReply) != REDIS_OK)
          return EventListener.onStreamEnd("not a Redis reply");
        if (!RawReply)
          break;
        finishReply(EventListener);
      }
    }
  }

  bool isSubscribed() const override { return HasSubscribed; }

private:
  struct ExpectedReply {
    uint32_t ReplyCount = 1;
    /// Whether the codec generated the request, so the reply is not reported.
    bool IsInternal = false;
    bool IsUnordered = false, CaptureBody = false;
  };

  void encodeSelect(uint32_t NewDatabase, bool IsInternal, std::string &Out) {
    IsSelectQueued |= Transaction.IsQueuing;
    std::string Number = std::to_string(Database = NewDatabase);
    encodeCommand(std::initializer_list<std::string_view>{"SELECT", Number},
                  Out);
    ExpectedReplies.push_back({.IsInternal = IsInternal});
  }

  /// Returns the number of replies: one for each channel.
  uint32_t updateSubscriptions(TokenList Tokens) {
    std::string Name = toLowerCase(Tokens[0]);
    bool IsUnsubscribe = Name.ends_with("unsubscribe");
    auto &SubscribedChannels =
        Channels[Name.substr(0, Name.rfind(IsUnsubscribe ? "unsub" : "sub"))];
    HasSubscribed = true;
    size_t ReplyCount = Tokens.size() > 1 ? Tokens.size() - 1
                        : IsUnsubscribe
                            ? std::exchange(SubscribedChannels, {}).size()
                            : 1;
    for (std::string_view Channel : Tokens.subspan(1))
      if (IsUnsubscribe)
        SubscribedChannels.erase(std::string(Channel));
      else
        SubscribedChannels.emplace(Channel);
    return std::max<size_t>(ReplyCount, 1);
  }

  void finishReply(Listener &EventListener) {
    if (IsPushMessage) {
      // A published message is not the reply to any request.
    } else if (ExpectedReplies.empty() ||
               (PendingHandshakeReplies && !Failure.empty()) ||
               Failure.starts_with("NOAUTH")) {
      EventListener.onStreamEnd(Failure.empty()
                                    ? "unsolicited reply: no request is pending"
                                    : Failure);
    } else if (!--ExpectedReplies.front().ReplyCount || !Failure.empty()) {
      bool IsInternal = ExpectedReplies.front().IsInternal;
      ExpectedReplies.pop_front();
      if (PendingHandshakeReplies == 1)
        EventListener.onHandshakeComplete();
      PendingHandshakeReplies -= PendingHandshakeReplies > 0;
      if (!IsInternal)
        EventListener.onReply(
            {std::string_view(Failure).substr(0, Failure.find(' ')),
             Failure,
             Hash,
             {},
             Body});
    }
    IsPushMessage = false;
    Hash = 0;
    Failure.clear();
    Body.clear();
  }

  /// Handles one element of a reply, whose value is \p Text or \p Number.
  static void *handleElement(const redisReadTask *Element,
                             std::string_view Text, uint64_t Number) {
    auto &Self = *static_cast<RedisCodec *>(Element->privdata);
    if (Element->type == REDIS_REPLY_ERROR && Self.Failure.empty())
      Self.Failure = Text.empty() ? "ERR" : Text;
    if (Self.HasSubscribed && Element->parent && !Element->parent->parent &&
        Element->idx == 0)
      Self.IsPushMessage =
          Text == "message" || Text == "pmessage" || Text == "smessage";
    ExpectedReply Expected = Self.ExpectedReplies.empty()
                                 ? ExpectedReply()
                                 : Self.ExpectedReplies.front();
    uint64_t Hash =
        (Text.empty() ? Number : computeStableHash(Text)) + Element->type;
    Self.Hash = Expected.IsUnordered ? Self.Hash + mixHash(Hash, 0)
                                     : mixHash(Self.Hash, Hash);
    if (Expected.CaptureBody && Element->type != REDIS_REPLY_ARRAY)
      Self.Body.append(Element->type == REDIS_REPLY_INTEGER
                           ? std::to_string(static_cast<int64_t>(Number))
                           : std::string(Text)) += '\n';
    return &Self;
  }

  static inline redisReplyObjectFunctions ReaderCallbacks = {
      .createString =
          [](const redisReadTask *Element, char *Text, size_t Size) {
            return handleElement(Element, {Text, Size}, 0);
          },
      .createArray = [](const redisReadTask *Element,
                        auto Size) { return handleElement(Element, {}, Size); },
      .createInteger =
          [](const redisReadTask *Element, long long Value) {
            return handleElement(Element, {}, Value);
          },
      .createNil =
          [](const redisReadTask *Element) {
            return handleElement(Element, {}, UINT32_MAX);
          },
      .freeObject = [](void *) {}};

  const Target &Server;
  uint32_t MaxDatabase, Database = 0;
  std::unique_ptr<redisReader, void (*)(redisReader *)> Reader;
  std::deque<ExpectedReply> ExpectedReplies;
  size_t PendingHandshakeReplies = 0;
  TransactionState Transaction;
  bool IsSelectQueued = false;
  /// The subscribed channels, keyed by command prefix: "", "p" or "s".
  std::map<std::string, std::set<std::string>> Channels;
  bool HasSubscribed = false;

  // The state of the reply that is being parsed.
  bool IsPushMessage = false;
  uint64_t Hash = 0;
  std::string Failure, Body;
};

const Registration<Protocol>
    Redis({"redis", 6379, 6379, true, true, "lua", redis::classifyCommand,
           redis::findKeys, redis::anonymizeCommand,
           [](const Target &Server,
              uint32_t MaxDatabase) -> std::unique_ptr<ProtocolCodec> {
             return std::make_unique<RedisCodec>(Server, MaxDatabase);
           }});

} // namespace
} // namespace fire::load
