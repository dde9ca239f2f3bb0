// fire trace record, synth and compare.
#include "cli/OptionValues.h"
#include "cli/OutputPath.h"
#include "cli/StopHandler.h"
#include "cli/TrafficOptions.h"
#include "cli/Warnings.h"
#include "load/driver/Recorder.h"
#include "load/report/Report.h"
#include "load/results/Json.h"
#include "load/synth/Anonymize.h"
#include "load/synth/Fidelity.h"
#include "load/synth/Generator.h"
#include "load/trace/TraceFile.h"
#include "support/Registry.h"
#include "support/Text.h"

namespace fire {
namespace {

using namespace load;

struct {
  std::string Output, FormatName, Duration;

  // trace record
  std::string Url;
  uint64_t MaxEvents = 0;
  TlsOptions Tls;

  // trace synth
  std::string Input, Method = "heatmap", Interval, Mapping = "cyclic",
                     ModelFile;
  SynthOptions Synthesis;
  bool Anonymize = false;

  // trace compare
  std::vector<std::string> TraceFiles;
  bool Json = false;
} Options;

const std::vector<std::string> Mappings{"cyclic", "stretch"};

template <class T> std::vector<std::string> getRegisteredNames() {
  std::vector<std::string> Names;
  for (const T &Entry : getRegistry<T>())
    Names.push_back(Entry.Name);
  return Names;
}

Option getFormatOption() {
  return Option{
      "--format", &Options.FormatName,
      "redis, access-log or jsonl; the default is jsonl if -o ends in .jsonl"}
      .setChoiceProvider(getRegisteredNames<Format>);
}

Trace readTraceWithWarnings(const std::string &File) {
  Trace Result = readTrace(File);
  printWarnings(Result.Warnings);
  return Result;
}

const Registration<Command> TraceCommand(
    {"trace", "Record a server's traffic, and synthesize similar traffic",
     "fire trace synth redis.log -o synthetic.log"});

ExitCode recordTrace() {
  Target Server = Options.Tls.parseTarget(Options.Url);
  validateOutputPath(Options.Output, {});
  uint64_t EventCount = recordTraffic(
      Server,
      {Options.Output, Options.FormatName,
       Options.Duration.empty()
           ? 0
           : std::max<Nanos>(
                 parseOptionValue("--duration", Options.Duration, parseDuration)
                     .count(),
                 1),
       Options.MaxEvents,
       [&] {
         fmt::print(stderr, "recording {}; press Ctrl-C to stop\n",
                    escapeUnprintable(Server.Name));
       },
       &installStopHandler()});
  fmt::print(stderr, "recorded {} events\n", EventCount);
  return ExitCode::Success;
}

const Registration<Command> RecordCommand(
    {"trace record", "Capture the commands that a live Redis receives",
     "fire trace record --target redis://localhost:6379 --duration 60s -o "
     "redis.log.gz",
     Options.Tls.appendOptionsTo(
         {{"--target", &Options.Url, "redis://[[USER]:PASSWORD@]HOST[:PORT]",
           true},
          {"-o,--out", &Options.Output,
           "The trace to write; gzip if it ends in .gz", true},
          {"--duration", &Options.Duration,
           "The maximum duration of the recording"},
          {"--count", &Options.MaxEvents,
           "The maximum number of events to record"},
          getFormatOption()}),
     recordTrace});

ExitCode synthesizeTrace() {
  if (Options.Output.empty() && Options.ModelFile.empty())
    throwError("no output file is specified; pass -o FILE for the trace, or "
               "--save-model FILE");
  Options.Synthesis.ShouldStretch = toLowerCase(Options.Mapping) == "stretch";
  if (!Options.Synthesis.ShouldStretch &&
      toLowerCase(Options.Mapping) != "cyclic")
    throwError("--mapping: unknown mapping '{}'{}", Options.Mapping,
               formatSuggestion(Options.Mapping, Mappings));
  if (!Options.Duration.empty())
    Options.Synthesis.Duration =
        parseOptionValue("--duration", Options.Duration, parseDuration)
            .count() /
        1000;
  for (const std::string &File : {Options.Output, Options.ModelFile})
    if (!File.empty())
      validateOutputPath(File, {Options.Input});
  if (Options.Output == Options.ModelFile)
    throwError("-o and --save-model must differ, but both are '{}'",
               Options.Output);

  Trace Source = readTraceWithWarnings(Options.Input);
  if (Options.Anonymize)
    Source = anonymizeTrace(Source);
  Options.Synthesis.Interval =
      Options.Interval.empty() && Source.Interval
          ? *Source.Interval
          : parseInterval(Options.Interval.empty() ? "1%" : Options.Interval,
                          Source);
  if (!Options.ModelFile.empty())
    writeModel(Options.ModelFile, Source, Options.Synthesis.Interval);
  if (Options.Output.empty())
    return ExitCode::Success;
  TraceWriter Writer(Options.Output,
                     chooseFormat(Options.FormatName, Options.Output,
                                  *Source.WireProtocol, Source.SourceFormat));
  synthesizeTrace(Source, Options.Method, Options.Synthesis,
                  [&](const Record &GeneratedRecord) {
                    Writer.writeRecord(GeneratedRecord);
                  });
  if (!Writer.EventCount)
    throwError(
        "the synthetic trace has no events at --rate {:g}{}; increase "
        "--duration or --rate",
        Options.Synthesis.Rate,
        Options.Duration.empty() ? "" : " and --duration " + Options.Duration);
  Writer.commitFile();
  fmt::print(stderr, "generated {} events from {}\n", Writer.EventCount,
             Source.Events.size());
  return ExitCode::Success;
}

const Registration<Command> SynthCommand(
    {"trace synth",
     "Generate a synthetic trace from a log or a saved model",
     "fire trace synth redis.log -o long.log.gz --duration 10min --rate 2",
     {{"IN", &Options.Input,
       "A Redis MONITOR log, an access log, JSON Lines or a model", true},
      {"-o,--out", &Options.Output,
       "The trace to write; gzip if it ends in .gz"},
      Option{"--method", &Options.Method, "heatmap, or replay for a copy"}
          .setChoiceProvider(getRegisteredNames<Generator>),
      {"--interval", &Options.Interval,
       "The heatmap's resolution, such as 1% (the default) or 5s"},
      {"--duration", &Options.Duration, "The duration of the new trace"},
      Option{"--mapping", &Options.Mapping,
             "To reach --duration, 'cyclic' repeats the trace and 'stretch' "
             "scales it"}
          .setChoices(Mappings),
      {"--rate", &Options.Synthesis.Rate,
       "Events per second, as a multiple of the original's"},
      {"--seed", &Options.Synthesis.Seed,
       "The random seed; equal seeds generate identical traces"},
      {"--anonymize", &Options.Anonymize, "Replace keys, values and clients"},
      {"--save-model", &Options.ModelFile,
       "Write the model, which can be reused as IN"},
      getFormatOption()},
     synthesizeTrace});

ExitCode compareTraces() {
  if (Options.TraceFiles.size() < 2 || Options.TraceFiles.size() > 3)
    throwError(
        "expected 2 or 3 traces (original, synthetic, received), but got {}",
        Options.TraceFiles.size());
  if (!Options.Output.empty())
    validateOutputPath(Options.Output, Options.TraceFiles);
  std::vector<TraceStatistics> Traces;
  Traces.reserve(Options.TraceFiles.size());
  for (const std::string &File : Options.TraceFiles)
    Traces.emplace_back(File, readTraceWithWarnings(File));
  fmt::print("{}", Options.Json ? toJson(Traces) : toText(Traces));
  if (!Options.Output.empty())
    writeFile(Options.Output, Options.Output.ends_with(".json")
                                  ? toJson(Traces)
                                  : toHtml(Traces));
  return ExitCode::Success;
}

const Registration<Command> CompareCommand(
    {"trace compare",
     "Measure the similarity of a synthetic trace to the original",
     "fire trace compare redis.log synthetic.log -o fidelity.html",
     {{"TRACES", &Options.TraceFiles, "ORIGINAL SYNTHETIC [RECEIVED]", true},
      {"-o,--out", &Options.Output, "An HTML page with the plots"},
      {"--json", &Options.Json, "Print JSON"}},
     compareTraces});

} // namespace
} // namespace fire
