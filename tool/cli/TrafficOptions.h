// The TLS and replay options of the commands that send or record traffic.
#pragma once

#include "load/core/Options.h"
#include "load/core/Target.h"
#include "options/Command.h"

namespace fire {

/// The options for verifying a server's certificate.
struct TlsOptions {
  std::vector<Option> appendOptionsTo(std::vector<Option> Options);
  load::Target parseTarget(const std::string &Url) const;

  std::string CaFile;
  bool Insecure = false;
};

/// Parses the values of --speed and --timeout into \p Options.
void parseSpeedAndTimeout(const std::string &Speed, const std::string &Timeout,
                          load::DriverOptions &Options);

} // namespace fire
