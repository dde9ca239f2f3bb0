// Divides the trace into intervals, and generates each from its own operations,
// keys and gaps. Sampling is without replacement, to preserve rare keys.
#include "load/synth/Generator.h"
#include "load/synth/KeyLifecycles.h"
#include "support/Registry.h"

#include <algorithm>
#include <cmath>

namespace fire::load {
namespace {

/// A non-empty interval. Times are relative to the trace's start.
struct Phase {
  uint32_t FirstGroup, EndGroup;
  int64_t Start;
  /// The duration of one pass through its events, up to the start of the next.
  double Length;
  std::vector<int64_t> Gaps;
};

class Heatmap {
public:
  Heatmap(const Trace &Source, const SynthOptions &Options,
          const EventSink &EmitEvent)
      : Source(Source), Options(Options), EmitEvent(EmitEvent),
        Period(Source.getPeriod()), Groups(Source),
        Dependencies(Source, Groups), Rng(Options.Seed) {
    buildPhases();
  }

  void generateEvents() {
    int64_t Duration = Options.Duration.value_or(Period);
    if (Options.ShouldStretch) {
      double Factor = 1.0 * Duration / Period;
      for (Phase &CurrentPhase : Phases)
        generatePhase(CurrentPhase, CurrentPhase.Start * Factor, Factor,
                      INT64_MAX);
      return;
    }
    for (int64_t CycleStart = 0; CycleStart < Duration && !Phases.empty();
         CycleStart += Period)
      for (Phase &CurrentPhase : Phases)
        if (CycleStart + CurrentPhase.Start <= Duration)
          generatePhase(CurrentPhase, CycleStart + CurrentPhase.Start, 1,
                        Duration);
  }

private:
  /// Grouping reorders some events, but the timestamps keep their order.
  int64_t getEventTime(size_t Index) const {
    return Source.Events[Index].Time - Source.Events[0].Time;
  }
  int64_t getGroupStartTime(uint32_t Group) const {
    return Group < Groups.size() ? getEventTime(Groups.countEventsBefore(Group))
                                 : Period;
  }

  void buildPhases() {
    for (uint32_t First = 0, End = 0; First < Groups.size(); First = End) {
      int64_t Start = getGroupStartTime(First);
      while (End < Groups.size() && getGroupStartTime(End) / Options.Interval ==
                                        Start / Options.Interval)
        ++End;
      Phase NewPhase{First, End, Start};
      size_t LastIndex = Groups.countEventsBefore(End) - 1;
      for (size_t Index = Groups.countEventsBefore(First); Index < LastIndex;
           ++Index)
        NewPhase.Gaps.push_back(getEventTime(Index + 1) - getEventTime(Index));
      // Exclude the idle time after a burst from its length.
      double BusyTime = getEventTime(LastIndex) - Start;
      NewPhase.Length =
          std::min<double>(getGroupStartTime(End) - Start,
                           BusyTime ? BusyTime + BusyTime / NewPhase.Gaps.size()
                                    : Options.Interval);
      Phases.push_back(std::move(NewPhase));
    }
  }

  /// Generates a phase for \p Factor times its length, in passes that each
  /// sample every event at most once.
  void generatePhase(Phase &CurrentPhase, double Start, double Factor,
                     int64_t Cutoff) {
    double PassCount = Factor * Options.Rate,
           PassDuration = CurrentPhase.Length / Options.Rate;
    for (uint64_t Pass = 0;
         Pass < PassCount && Start + Pass * PassDuration <= Cutoff; ++Pass) {
      double Fraction = std::min(1.0, PassCount - Pass);
      if (size_t EventCount = sampleGroups(CurrentPhase, Fraction))
        emitEvents(CurrentPhase, EventCount, Start + Pass * PassDuration,
                   Fraction * PassDuration, Cutoff);
    }
  }

  /// Fills SampledGroups, and returns the number of events in them.
  size_t sampleGroups(const Phase &CurrentPhase, double Fraction) {
    SampledGroups.clear();
    if (Fraction < 1)
      EventDeficit += Fraction * (CurrentPhase.Gaps.size() + 1);
    if (Fraction < 1 && EventDeficit < 0.5)
      return 0;
    Dependencies.shuffleGroups(CurrentPhase.FirstGroup, CurrentPhase.EndGroup,
                               Rng, ShuffledGroups);
    size_t EventCount = 0;
    for (uint32_t Group : ShuffledGroups) {
      if (Fraction < 1 && EventDeficit - EventCount < 0.5)
        break;
      size_t PreviousSize = SampledGroups.size();
      Dependencies.appendGroup(Group, SampledGroups);
      for (size_t I = PreviousSize; I < SampledGroups.size(); ++I)
        EventCount += Groups[SampledGroups[I]].size();
    }
    if (Fraction < 1)
      EventDeficit -= EventCount;
    return EventCount;
  }

  void emitEvents(Phase &CurrentPhase, size_t EventCount, double Start,
                  double MaxDuration, int64_t Cutoff) {
    std::vector<int64_t> &Gaps = CurrentPhase.Gaps;
    Offsets.assign(EventCount, 0);
    for (size_t I = 0; I + 1 < EventCount && !Gaps.empty(); ++I) {
      size_t Index = I % Gaps.size();
      std::swap(Gaps[Index], Gaps[Index + Rng.nextBelow(Gaps.size() - Index)]);
      Offsets[I + 1] = Offsets[I] + Gaps[Index];
    }
    double Scale = std::min(1 / Options.Rate,
                            MaxDuration / std::max<int64_t>(Offsets.back(), 1));
    auto Offset = Offsets.begin();
    for (uint32_t Group : SampledGroups) {
      if (Start + *Offset * Scale > Cutoff)
        return;
      for (uint32_t Index : Groups[Group]) {
        CurrentTime = std::max(CurrentTime, static_cast<int64_t>(std::llround(
                                                Start + *Offset++ * Scale)));
        EmitEvent(Source.Events[Index], CurrentTime);
      }
    }
  }

  const Trace &Source;
  const SynthOptions &Options;
  const EventSink &EmitEvent;
  int64_t Period, CurrentTime = 0;
  EventGroups Groups;
  KeyLifecycles Dependencies;
  Random Rng;
  std::vector<Phase> Phases;
  /// The number of events that partial passes have yet to emit.
  double EventDeficit = 0;
  std::vector<uint32_t> ShuffledGroups, SampledGroups;
  std::vector<int64_t> Offsets;
};

const Registration<Generator> Registration(
    {"heatmap", [](const Trace &Source, const SynthOptions &Options,
                   const EventSink &EmitEvent) {
       Heatmap(Source, Options, EmitEvent).generateEvents();
     }});

} // namespace
} // namespace fire::load
