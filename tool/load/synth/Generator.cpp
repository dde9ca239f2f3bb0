#include "load/synth/Generator.h"

#include "load/trace/Format.h"
#include "support/Error.h"
#include "support/Registry.h"
#include "support/Text.h"
#include "support/Units.h"

#include <algorithm>
#include <cmath>

namespace fire::load {

void synthesizeTrace(const Trace &Source, std::string_view Method,
                     const SynthOptions &Options,
                     const std::function<void(const Record &)> &Write) {
  constexpr double MaxEvents = 1e10;
  if (!(Options.Rate >= 1e-6 && Options.Rate <= 1e6))
    throwError("--rate must be from 0.000001 to 1000000 times the "
               "original's, but is {:g}",
               Options.Rate);
  if (Options.Duration && *Options.Duration <= 0)
    throwError("--duration must be positive, but is {} microseconds",
               *Options.Duration);
  double DurationFactor =
      Options.Duration ? 1.0 * *Options.Duration / Source.getPeriod() : 1;
  if (double EventCount = Source.Events.size() * DurationFactor * Options.Rate;
      EventCount > MaxEvents)
    throwError("the synthetic trace would have {:.0f} events, exceeding the "
               "limit of {:.0f}; decrease --duration or --rate",
               EventCount, MaxEvents);

  std::vector<std::string> MethodNames;
  for (const Generator &Candidate : getRegistry<Generator>()) {
    MethodNames.push_back(Candidate.Name);
    if (Candidate.Name != toLowerCase(Method))
      continue;
    Record EventRecord;
    return Candidate.Generate(
        Source, Options, [&](const Event &SourceEvent, int64_t Time) {
          Source.unpackEvent(SourceEvent, EventRecord);
          EventRecord.Time = Source.Events.front().Time + Time;
          Write(EventRecord);
        });
  }
  throwError("unknown method '{}'{}", Method,
             formatSuggestion(Method, MethodNames));
}

int64_t parseInterval(std::string_view Text, const Trace &Source) {
  double Length =
      trimWhitespace(Text).ends_with('%')
          ? std::min(parsePercent(Text), 1.0) * (Source.getSpan() + 1)
          : parseDuration(Text).count() / 1e3;
  if (Length <= 0)
    throwError("--interval must be positive, but is '{}'", Text);
  return std::ceil(Length);
}

} // namespace fire::load
