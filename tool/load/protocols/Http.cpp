// The HTTP/1.1 codec, with one request in flight at a time. Beast parses the
// replies, which are hashed instead of stored. Redirects are not followed.
#include "load/core/HttpFields.h"
#include "load/core/Random.h"
#include "load/core/Target.h"
#include "load/synth/Anonymize.h"
#include "load/trace/Format.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <boost/beast/http/basic_parser.hpp>
#include <openssl/evp.h>
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <charconv>

namespace fire::load {
namespace {

namespace beast = boost::beast;
using beast::error_code;
using http::getFieldOr;

/// The length of the body prefix that is searched for values to extract.
constexpr size_t MaxCapturedBytes = 1 << 20;

/// Proxy logs contain absolute URLs. Their host is never used.
std::string_view stripHost(std::string_view Path) {
  size_t SchemeEnd = Path.starts_with('/') ? Path.npos : Path.find("://");
  if (SchemeEnd != Path.npos)
    Path.remove_prefix(
        std::min(Path.find_first_of("/?", SchemeEnd + 3), Path.size()));
  return Path;
}

/// Appends \p Path with the log's escapes decoded, and percent-encodes the
/// bytes that could terminate the request line.
void appendPath(std::string_view Path, std::string &Out) {
  constexpr std::string_view Hex = "0123456789ABCDEF";
  while (!Path.empty()) {
    auto SpecialChar = std::ranges::find_if(Path, [](unsigned char C) {
      return C <= ' ' || C >= 0x7f || C == '\\';
    });
    Out += Path.substr(0, SpecialChar - Path.begin());
    if (SpecialChar == Path.end())
      return;
    Path = {SpecialChar + 1, Path.end()};
    char Byte = *SpecialChar == '\\' ? consumeEscape(Path).value_or('\\')
                                     : *SpecialChar;
    Out += {'%', Hex[Byte >> 4 & 15], Hex[Byte & 15]};
  }
}

void appendLoggedHeader(const char *Name, std::string_view Value,
                        std::string &Out) {
  if (Value.empty() || Value == "-")
    return;
  size_t Start = Out.append(Name).size();
  Out += Value;
  std::replace_if(
      Out.begin() + Start, Out.end(), [](unsigned char C) { return C < ' '; },
      ' ');
  Out += "\r\n";
}

bool hasHeader(std::string_view Lines, std::string_view Name) {
  for (size_t Offset = 0; Offset < Lines.size();
       Offset = Lines.find('\n', Offset) + 1)
    if (beast::iequals(Lines.substr(Offset, Name.size()), Name))
      return true;
  return false;
}

/// The state of the response that is being parsed.
struct ResponseState {
  int Status = 0;
  bool CaptureHeaders = false, CaptureBody = false;
  std::string Headers, Body;
  XXH3_state_t Hash;
};

class ResponseParser final : public beast::http::basic_parser<false> {
public:
  ResponseParser(ResponseState &CurrentResponse, bool HasNoBody)
      : CurrentResponse(CurrentResponse) {
    eager(true);
    skip(HasNoBody);
    header_limit(1 << 16);
    body_limit(boost::none);
    CurrentResponse.Status = 0;
    CurrentResponse.Headers.clear();
    CurrentResponse.Body.clear();
    XXH3_64bits_reset(&CurrentResponse.Hash);
  }

private:
  using Text = beast::string_view;

  void on_response_impl(int Status, Text, int, error_code &) override {
    CurrentResponse.Status = Status;
  }
  void on_field_impl(beast::http::field, Text Name, Text Value,
                     error_code &) override {
    if (CurrentResponse.CaptureHeaders)
      CurrentResponse.Headers.append(Name).append(": ").append(Value) += '\n';
  }
  size_t on_body_impl(Text Chunk, error_code &) override {
    XXH3_64bits_update(&CurrentResponse.Hash, Chunk.data(), Chunk.size());
    if (CurrentResponse.CaptureBody)
      CurrentResponse.Body +=
          Chunk.substr(0, MaxCapturedBytes - CurrentResponse.Body.size());
    return Chunk.size();
  }
  size_t on_chunk_body_impl(uint64_t, Text Chunk,
                            error_code &ErrorCode) override {
    return on_body_impl(Chunk, ErrorCode);
  }
  void on_request_impl(beast::http::verb, Text, Text, int,
                       error_code &) override {}
  void on_header_impl(error_code &) override {}
  void on_body_init_impl(const boost::optional<uint64_t> &,
                         error_code &) override {}
  void on_chunk_header_impl(uint64_t, Text, error_code &) override {}
  void on_finish_impl(error_code &) override {}

  ResponseState &CurrentResponse;
};

class HttpCodec final : public ProtocolCodec {
public:
  explicit HttpCodec(const Target &Server) : Server(Server) {
    if (Server.Password.empty() && Server.User.empty())
      return;
    std::string Credentials = Server.User + ':' + Server.Password;
    std::vector<unsigned char> Base64Bytes(Credentials.size() * 2 + 4);
    Base64Bytes.resize(EVP_EncodeBlock(
        Base64Bytes.data(),
        reinterpret_cast<const unsigned char *>(Credentials.data()),
        Credentials.size()));
    Authorization = "Authorization: Basic " +
                    std::string(Base64Bytes.begin(), Base64Bytes.end()) +
                    "\r\n";
  }

  void encodeRequest(const Request &OutgoingRequest,
                     std::string &Out) override {
    std::string_view Method = OutgoingRequest.Tokens[http::Method];
    std::string_view Path =
        stripHost(getFieldOr(OutgoingRequest.Tokens, http::Path, "/"));
    Out.append(Method) += ' ';
    if (Path != "*") {
      appendPath(Server.Path, Out);
      Out.append(!Path.starts_with('/'), '/');
    }
    appendPath(Path, Out);
    Out += " HTTP/1.1\r\n";
    if (!hasHeader(OutgoingRequest.Headers, "host:"))
      Out.append("Host: ").append(Server.Authority).append("\r\n");
    appendLoggedHeader(
        "Referer: ", getFieldOr(OutgoingRequest.Tokens, http::Referer), Out);
    appendLoggedHeader(
        "User-Agent: ", getFieldOr(OutgoingRequest.Tokens, http::UserAgent),
        Out);
    if (!OutgoingRequest.Body.empty() || Method == "POST" || Method == "PUT" ||
        Method == "PATCH")
      Out.append("Content-Length: ")
          .append(std::to_string(OutgoingRequest.Body.size()))
          .append("\r\n");
    Out.append(Authorization)
        .append(OutgoingRequest.Headers)
        .append("\r\n")
        .append(OutgoingRequest.Body);

    std::string_view Status = getFieldOr(OutgoingRequest.Tokens, http::Status);
    LoggedStatus = 0;
    std::from_chars(Status.begin(), Status.end(), LoggedStatus);
    CurrentResponse.CaptureHeaders = OutgoingRequest.CaptureHeaders;
    CurrentResponse.CaptureBody = OutgoingRequest.CaptureBody;
    HasNoBody = Method == "HEAD";
    Parser.emplace(CurrentResponse, HasNoBody);
  }

  void decodeBytes(std::string_view Bytes, Listener &EventListener) override {
    if (!UnparsedBytes.empty())
      Bytes = UnparsedBytes += Bytes;
    while (!Bytes.empty()) {
      if (!Parser)
        return EventListener.onStreamEnd(
            "unsolicited reply: no request is pending");
      error_code ErrorCode;
      Bytes.remove_prefix(Parser->put(boost::asio::buffer(Bytes), ErrorCode));
      // Beast limits the size of the header, but not of the lines between
      // chunks.
      if (ErrorCode == beast::http::error::need_more &&
          Bytes.size() < MaxCapturedBytes)
        break;
      if (ErrorCode)
        return EventListener.onStreamEnd("not an HTTP reply: " +
                                         ErrorCode.message());
      if (Parser->is_done())
        finishReply(EventListener);
    }
    UnparsedBytes = std::string(Bytes);
  }

  void handleEof(Listener &EventListener) override {
    if (!Parser || !Parser->is_header_done())
      return;
    error_code ErrorCode;
    Parser->put_eof(ErrorCode);
    if (!ErrorCode)
      finishReply(EventListener);
  }

private:
  void finishReply(Listener &EventListener) {
    if (CurrentResponse.Status / 100 == 1) {
      Parser.emplace(CurrentResponse, HasNoBody);
      return;
    }
    // A 4xx status is not an error if the log has the same status.
    bool IsError = CurrentResponse.Status >= 500 ||
                   (CurrentResponse.Status >= 400 &&
                    CurrentResponse.Status != LoggedStatus);
    std::string Error = IsError
                            ? "HTTP " + std::to_string(CurrentResponse.Status)
                            : std::string();
    bool IsReusable = Parser->keep_alive() && !Parser->need_eof();
    Parser.reset();
    EventListener.onReply({Error,
                           {},
                           mixHash(CurrentResponse.Status,
                                   XXH3_64bits_digest(&CurrentResponse.Hash)),
                           CurrentResponse.Headers,
                           CurrentResponse.Body});
    if (!IsReusable)
      EventListener.onStreamEnd("connection closed by the server");
  }

  const Target &Server;
  std::string Authorization, UnparsedBytes;
  ResponseState CurrentResponse;
  std::optional<ResponseParser> Parser;
  int LoggedStatus = 0;
  bool HasNoBody = false;
};

/// CONNECT is skipped, as it would make the server connect to another host.
unsigned classifyRequest(TokenList Tokens) {
  return DependsOnArguments |
         (!http::isMethod(Tokens[0]) || Tokens[0] == "CONNECT" ? Handshake : 0);
}

void findKeys(TokenList Tokens, std::vector<KeyAccess> &Out) {
  std::string_view Method = Tokens[http::Method];
  if (Tokens.size() > http::Path)
    Out.push_back({http::Path, Method == "PUT" || Method == "POST"
                                   ? KeyEffect::Create
                               : Method == "PATCH"  ? KeyEffect::Update
                               : Method == "DELETE" ? KeyEffect::Delete
                                                    : KeyEffect::Read});
}

std::vector<std::string> anonymizeRequest(TokenList Tokens,
                                          Pseudonyms &Aliases) {
  std::vector<std::string> Out(Tokens.begin(), Tokens.end());
  Out.resize(std::min<size_t>(Out.size(), http::ExtraFields));
  for (size_t Index : {http::Ident, http::User, http::Referer, http::UserAgent})
    if (Index < Out.size() && Out[Index] != "-")
      Out[Index] = Aliases.getPseudonym(Tokens[Index]);
  if (Out.size() > http::Path) {
    Out[http::Path].clear();
    for (std::string_view Path = Tokens[http::Path]; !Path.empty();) {
      std::string_view Name = Path.substr(0, Path.find_first_of("/?&=.:*"));
      Out[http::Path]
          .append(Aliases.getPseudonym(Name))
          .append(Path.substr(Name.size(), 1));
      Path.remove_prefix(std::min(Name.size() + 1, Path.size()));
    }
  }
  return Out;
}

const Registration<Protocol>
    Http({"http", 80, 443, false, false, "", classifyRequest, findKeys,
          anonymizeRequest,
          [](const Target &Server, uint32_t) -> std::unique_ptr<ProtocolCodec> {
            return std::make_unique<HttpCodec>(Server);
          }});

} // namespace
} // namespace fire::load
