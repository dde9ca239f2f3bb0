#include "cli/TrafficOptions.h"

#include "cli/OptionValues.h"
#include "support/Text.h"

namespace fire {

std::vector<Option> TlsOptions::appendOptionsTo(std::vector<Option> Options) {
  Options.push_back(
      {"--ca-file", &CaFile, "Certificates to trust instead of the system's"});
  Options.push_back(
      {"--insecure", &Insecure, "Do not check the server's certificate"});
  return Options;
}

load::Target TlsOptions::parseTarget(const std::string &Url) const {
  load::Target Server = load::Target::parseUrl(Url);
  Server.CaFile = CaFile;
  Server.Insecure = Insecure;
  return Server;
}

void parseSpeedAndTimeout(const std::string &Speed, const std::string &Timeout,
                          load::DriverOptions &Options) {
  Options.Speed = toLowerCase(Speed) == "max"
                      ? INFINITY
                      : parsePositiveNumber<double>(
                            "--speed", Speed,
                            "a speed: expected a positive number, or max");
  Options.Timeout =
      parseOptionValue("--timeout", Timeout, parseDuration).count();
  if (Options.Timeout < load::Millisecond ||
      Options.Timeout > 86400 * load::Second)
    throwError("--timeout must be from 1ms to 24h, but is '{}'", Timeout);
}

} // namespace fire
