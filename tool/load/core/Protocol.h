// The interface of a wire protocol: request classification, encoding and
// decoding. A protocol registers itself with Register<Protocol>.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fire::load {

class Pseudonyms;
struct Target;

/// A request: its operation, then its arguments. Never empty.
using TokenList = std::span<const std::string_view>;

/// Flags that determine how a request is handled.
enum RequestTrait : uint16_t {
  Admin = 1 << 0,          ///< An administrative or destructive command.
  Handshake = 1 << 1,      ///< Connection setup, which the driver does itself.
  IssuedByScript = 1 << 2, ///< Issued by the script in the previous request.
  Blocking = 1 << 3,       ///< May wait for another client.
  WatchesKeys = 1 << 4,
  UnwatchesKeys = 1 << 5,
  BeginsTransaction = 1 << 6,
  EndsTransaction = 1 << 7,    ///< Commits or discards.
  ChangesClientState = 1 << 8, ///< Affects the same client's later requests.
  ChangesServerState = 1 << 9, ///< Affects all later requests.
  DeletesAllKeys = 1 << 10,
  UnorderedReply = 1 << 11, ///< The reply's element order is unspecified.
  ChangesSubscriptions = 1 << 12,
  SelectsDatabase = 1 << 13,
  DependsOnArguments = 1 << 14, ///< Classified for each request.
};

/// Tracks whether one client is inside a transaction.
struct TransactionState {
  void applyTraits(unsigned Traits) {
    IsQueuing = (IsQueuing || Traits & BeginsTransaction) &&
                !(Traits & EndsTransaction);
    IsWatching = (IsWatching || Traits & WatchesKeys) &&
                 !(Traits & (EndsTransaction | UnwatchesKeys));
  }
  bool isOpen() const { return IsWatching || IsQueuing; }
  bool IsWatching = false, IsQueuing = false;
};

/// Create: the key exists afterwards. Update: modifies or may delete a key, and
/// never creates one.
enum class KeyEffect : uint8_t { Create, Read, Update, Delete };

struct KeyAccess {
  uint32_t TokenIndex;
  KeyEffect Effect;
};

struct Request {
  TokenList Tokens;
  unsigned Traits = 0;
  uint32_t Database = 0;
  /// Headers contains complete lines, each terminated by CRLF.
  std::string_view Headers, Body;
  bool CaptureHeaders = false, CaptureBody = false;
};

struct Reply {
  /// The error's kind and the server's message; both are empty on success.
  std::string_view ErrorKind, ErrorDetail;
  /// The hash of the reply's deterministic parts.
  uint64_t Hash = 0;
  /// Set if the request has CaptureHeaders or CaptureBody. Headers contains
  /// "name: value" lines.
  std::string_view Headers, Body;
};

/// Encodes the requests and decodes the replies of one connection. It does no
/// I/O.
class ProtocolCodec {
public:
  struct Listener {
    virtual void onReply(const Reply &) = 0;
    /// The server has accepted the handshake.
    virtual void onHandshakeComplete() = 0;
    /// The connection can no longer be used.
    virtual void onStreamEnd(std::string_view Reason) = 0;
  };

  virtual ~ProtocolCodec() = default;
  /// Returns the handshake that the server must accept before any request is
  /// sent; empty if there is none.
  virtual std::string encodeHandshake() { return {}; }
  virtual void encodeRequest(const Request &, std::string &Out) = 0;
  virtual void decodeBytes(std::string_view Bytes, Listener &) = 0;
  /// Called when the server closes the connection cleanly.
  virtual void handleEof(Listener &) {}
  /// Whether the server pushes messages on this connection, which prevents its
  /// reuse by another client.
  virtual bool isSubscribed() const { return false; }
};

struct Protocol {
  /// Also the URL scheme; the suffix "s" selects TLS.
  std::string Name;
  uint16_t DefaultPort, DefaultTlsPort;
  bool SupportsPipelining, HasDatabases;
  /// The client name that the server logs for commands issued by scripts.
  std::string ScriptClientName;

  unsigned (*ClassifyRequest)(TokenList);
  /// Appends the keys that a request accesses; the first is its target.
  void (*FindKeys)(TokenList, std::vector<KeyAccess> &);
  std::vector<std::string> (*AnonymizeRequest)(TokenList, Pseudonyms &);
  std::unique_ptr<ProtocolCodec> (*CreateCodec)(const Target &,
                                                uint32_t MaxDatabase);
};

/// Returns null if no protocol is registered as \p Name.
const Protocol *findProtocol(std::string_view Name);

} // namespace fire::load
