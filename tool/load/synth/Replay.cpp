// Copies the events in order, repeating the trace to fill the duration.
#include "load/synth/EventGroups.h"
#include "load/synth/Generator.h"
#include "support/Error.h"
#include "support/Registry.h"

#include <cmath>

namespace fire::load {

static void generateReplay(const Trace &Source, const SynthOptions &Options,
                           const EventSink &EmitEvent) {
  if (Options.ShouldStretch)
    throwError(
        "--method replay does not support --mapping stretch; use --method "
        "heatmap, or a lower --rate");
  const std::vector<Event> &Events = Source.Events;
  auto GetEventTime = [&](size_t Index, int64_t Offset) {
    int64_t Time = Events[Index].Time - Events[0].Time + Offset;
    return Options.Rate == 1 ? Time : std::llround(Time / Options.Rate);
  };
  if (!Options.Duration) {
    for (size_t I = 0; I < Events.size(); ++I)
      EmitEvent(Events[I], GetEventTime(I, 0));
    return;
  }
  // A group is included or excluded atomically.
  EventGroups Groups(Source);
  std::vector<bool> IsIncluded(Events.size());
  int64_t Period = Source.getPeriod();
  for (int64_t Offset = 0; GetEventTime(0, Offset) <= *Options.Duration;
       Offset += Period) {
    for (size_t Group = 0; Group < Groups.size(); ++Group)
      for (uint32_t Index : Groups[Group])
        IsIncluded[Index] = GetEventTime(Groups[Group][0], Offset) <=
                            *Options.Duration - (Offset > 0);
    for (size_t I = 0; I < Events.size(); ++I)
      if (IsIncluded[I])
        EmitEvent(Events[I], GetEventTime(I, Offset));
  }
}

static const Registration<Generator> Registration({"replay", generateReplay});

} // namespace fire::load
