// fire serve: starts a server, puts it under load, and stops it.
#include "cli/OptionValues.h"
#include "cli/OutputPath.h"
#include "cli/Profiling.h"
#include "cli/StopHandler.h"
#include "cli/TrafficOptions.h"
#include "cli/Warnings.h"
#include "load/report/Report.h"
#include "server/Session.h"
#include "support/Registry.h"
#include "support/Serialization.h"
#include "support/Text.h"

namespace fire {
namespace {

struct {
  SessionRequest Request;
  std::string TrafficFile, Url, SessionFile;
  std::string Speed = "1", Timeout = "10s", ReadyTimeout = "30s",
              Interval = "100ms";
} Options;

ExitCode runServeCommand() {
  if (!Options.SessionFile.empty())
    validateOutputPath(Options.SessionFile, {Options.TrafficFile});
  Options.Request.Server = load::Target::parseUrl(Options.Url);
  // This command starts the server, which has at most a test certificate.
  Options.Request.Server.Insecure = true;
  Options.Request.StartTimeout =
      parseOptionValue("--ready-within", Options.ReadyTimeout, parseDuration);
  Options.Request.Interval = parseInterval(Options.Interval);
  parseSpeedAndTimeout(Options.Speed, Options.Timeout, Options.Request.Options);
  load::TrafficSource Source(Options.TrafficFile);
  printWarnings(Source.Warnings);
  load::Results LoadOutput{Source.computePlan(Options.Request.Options)};
  Options.Request.Options.StopRequested = &installStopHandler();

  auto [SessionRecord, CompletedRun, Log] = runSession(Options.Request, Source);
  fmt::print(stderr, "{}", escapeUnprintable(Log));
  if (!Options.SessionFile.empty())
    writeFile(Options.SessionFile, serializeValue(SessionRecord));
  if (CompletedRun) {
    LoadOutput.addRun(std::move(*CompletedRun));
    fmt::print("{}", toText(LoadOutput.LoadPlan, summarizeResults(LoadOutput)));
  }
  if (SessionRecord.State != Session::EndState::Served)
    throw Error(SessionRecord.FailureReason, ExitCode::BadTarget);
  return SessionRecord.LostCount ? ExitCode::GateFailed : ExitCode::Success;
}

const Registration<Command> ServeCommand(
    {"serve",
     "Start a server, put it under load when it is ready, and stop it",
     "fire serve visits.yaml --server './shop 8080' --target "
     "http://localhost:8080",
     {{"FILE", &Options.TrafficFile, "A trace, or a scenario (.yaml)", true},
      {"--server", &Options.Request.Command,
       "The server's shell command; it must not daemonize", true},
      {"--target", &Options.Url, "The server's URL, on the loopback interface",
       true},
      {"--ready-log", &Options.Request.ReadyLog,
       "Text that the server prints when ready"},
      {"--ready-run", &Options.Request.ReadyCommand,
       "A command that succeeds when the server is ready"},
      {"--ready-within", &Options.ReadyTimeout,
       "The timeout for the server to become ready"},
      {"--speed", &Options.Speed, "A multiple of the trace's speed, or max"},
      {"--timeout", &Options.Timeout,
       "The timeout for receiving data from the server"},
      {"--session", &Options.SessionFile,
       "For campaigns: the output file for the session record"},
      {"--interval", &Options.Interval,
       "For campaigns: the time between samples of the server's resources"}},
     runServeCommand});

} // namespace
} // namespace fire
