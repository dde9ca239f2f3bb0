#include "Fuzz.h"
#include "load/driver/ReplaySchedule.h"
#include "load/synth/Anonymize.h"
#include "load/synth/Fidelity.h"
#include "load/synth/Generator.h"
#include "load/trace/TraceFile.h"

void fire::fuzzInput(std::string_view Input) {
  using namespace load;
  Trace Source = readTrace(writeInputFile("trace", Input));
  // JSON Lines can represent any event, so every event must round-trip.
  const Format &JsonFormat = findFormat("jsonl");
  Record OriginalRecord, ReparsedRecord;
  for (const load::Event &TraceEvent : Source.Events) {
    Source.unpackEvent(TraceEvent, OriginalRecord);
    std::string Line, NativeLine;
    JsonFormat.PrintRecord(OriginalRecord, Line);
    assertInvariant(JsonFormat.ParseLine(Line, ReparsedRecord) &&
                    ReparsedRecord.Tokens == OriginalRecord.Tokens);
    chooseFormat("", "out.log", *Source.WireProtocol)
        .PrintRecord(OriginalRecord, NativeLine);
    assertInvariant(NativeLine.find('\n') == NativeLine.npos);
  }
  ReplaySchedule Schedule(Source, {}, nullptr);
  measureFidelity({"a", Source}, {"b", anonymizeTrace(Source)});
  synthesizeTrace(Source, "heatmap", {parseInterval("10%", Source)},
                  [](const Record &) {});
}
