// fire replay: runs one experiment again, optionally under a debugger.
#include "campaign/Replay.h"
#include "config/Settings.h"
#include "support/Registry.h"

namespace fire {
namespace {

ReplayRequest Request;

const Registration<Command> ReplayCommand(
    {"replay",
     "Run one experiment again, also under gdb",
     "fire replay 3fa1c9 --gdb",
     {{"ID", &Request.Id, "An experiment's or a fault's id, or a prefix of it",
       true},
      makeResultsOption(Request.ResultsDirectory),
      {"--gdb", &Request.UseDebugger,
       "Run it in gdb, and stop at the injection"},
      {"--gdb-arg", &Request.DebuggerArguments,
       "An argument for gdb; may be repeated"}},
     [] {
       Request.UseDebugger |= !Request.DebuggerArguments.empty();
       replayExperiments(Request);
       return ExitCode::Success;
     }});

} // namespace
} // namespace fire
