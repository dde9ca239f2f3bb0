#include "config/ServerWorkload.h"

#include "server/Session.h"
#include "support/Text.h"

#include <cmath>

using namespace std::chrono_literals;

namespace fire {

static constexpr const char *SessionFile = ".fire-session";

static const std::string &readText(const Yaml &Value) {
  if (trimWhitespace(Value.getString()).empty())
    Value.rejectValue(fmt::format("'{}' is empty", Value.Key));
  return Value.getString();
}

static Nanoseconds readDuration(const Yaml *Value, Nanoseconds Default) {
  if (Value && (Value->getDuration() < 1ms || Value->getDuration() > 24h))
    Value->rejectValue(fmt::format("'{}' must be from 1ms to 24h, but is '{}'",
                                   Value->Key, Value->getString()));
  return Value ? Value->getDuration() : Default;
}

void readServerWorkload(const Yaml &Entry, const fs::path &Root,
                        Workload &WorkloadSpec) {
  Entry.expectKeys(
      {"server", "target", "load", "ready", "speed", "timeout", "ignore"});
  std::vector<std::string> &Arguments = WorkloadSpec.ServeArguments;
  auto AddOption = [&](const char *Flag, const std::string &Value) {
    Arguments.insert(Arguments.end(), {Flag, Value});
  };
  auto AddTimeoutOption = [&](const char *Flag, Nanoseconds Time) {
    AddOption(Flag, fmt::format("{}ms", Time / 1ms));
    WorkloadSpec.Timeout += Time;
  };
  const Yaml &Load = Entry.requireEntry("load"),
             &Target = Entry.requireEntry("target");
  fs::path File = (Root / readText(Load)).lexically_normal();
  // Use the original file, not the workspace copy: a scenario may reference a
  // trace outside the project, and two versions must get the same load.
  Arguments = {getInstallPrefix() / "bin/fire", "serve", File};
  AddOption("--server", readText(Entry.requireEntry("server")));
  AddOption("--target", readText(Target));
  AddOption("--session", SessionFile);
  Target.runWithLocation(
      [&] { requireLoopback(load::Target::parseUrl(Target.getString())); });

  load::DriverOptions Options;
  if (const Yaml *Speed = Entry.findEntry("speed")) {
    Options.Speed = toLowerCase(Speed->getString()) == "max"
                        ? INFINITY
                        : Speed->getNumber();
    if (Options.Speed <= 0)
      Speed->rejectValue(
          fmt::format("'speed' must be a number above 0, or max, but is '{}'",
                      Speed->getString()));
    AddOption("--speed", Options.isUnthrottled()
                             ? "max"
                             : fmt::format("{}", Options.Speed));
  }
  Load.runWithLocation([&] { load::TrafficSource(File).computePlan(Options); });
  AddTimeoutOption("--timeout", readDuration(Entry.findEntry("timeout"), 10s));

  const Yaml *ReadyTimeout = nullptr;
  if (const Yaml *Ready = Entry.findEntry("ready")) {
    Ready->expectKeys({"log", "run", "within"});
    if (const Yaml *Value = Ready->findEntry("log"))
      AddOption("--ready-log", readText(*Value));
    if (const Yaml *Value = Ready->findEntry("run"))
      AddOption("--ready-run", readText(*Value));
    ReadyTimeout = Ready->findEntry("within");
  }
  AddTimeoutOption("--ready-within", readDuration(ReadyTimeout, 30s));
  WorkloadSpec.Outputs = {SessionFile};
}

} // namespace fire
