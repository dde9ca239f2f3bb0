// The session state of one virtual user: cookies, and values extracted from
// replies. It builds requests from pages, and is independent of time and I/O.
#pragma once

#include "load/core/Protocol.h"
#include "load/scenario/Scenario.h"

#include <optional>

namespace fire::load {

/// A request with its templates expanded. One instance is reused to avoid
/// allocations.
struct RequestBuffer {
  /// The target URL's path, prepended to every page's path.
  std::string BasePath;
  std::vector<std::string> TokenStorage;
  std::vector<std::string_view> Tokens;
  std::string Headers, Body;
};

class VirtualUser {
public:
  /// Starts a visit with no cookies or extracted values.
  void startVisit(uint64_t UserIndex, uint64_t Seed);

  /// Fills \p Output. Returns the first variable without a value, or null on
  /// success.
  const Variable *buildRequest(const Scenario &Spec, const Page &RequestPage,
                               RequestBuffer &Output);
  void processReply(const Page &RequestPage, const Reply &ServerReply);

  Random Rng;

private:
  struct Cookie {
    std::string Name, Value, Path;
  };

  const Variable *expandTemplate(const Scenario &Spec, const Template &Text,
                                 std::string &Output);
  void setCookie(std::string_view Line);

  uint64_t UserIndex = 0;
  std::vector<std::optional<std::string>> Values;
  std::vector<Cookie> Cookies;
};

} // namespace fire::load
