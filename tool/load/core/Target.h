// The address, credentials and TLS settings of the server under load.
#pragma once

#include "load/core/Protocol.h"

#include <optional>

namespace fire::load {

struct Target {
  /// Parses [NAME=]SCHEME://[[USER]:PASSWORD@]HOST[:PORT][/PATH].
  static Target parseUrl(std::string_view Url);

  /// The name in reports: NAME, or else the URL without credentials.
  std::string Name;
  const Protocol *WireProtocol = nullptr;
  bool UseTls = false;
  std::string User, Password, Host;
  uint16_t Port = 0;
  /// The host and port, verbatim from the URL.
  std::string Authority;
  /// Has no trailing slash.
  std::string Path;

  /// Certificates to trust instead of the system's.
  std::string CaFile;
  bool Insecure = false;
};

} // namespace fire::load
