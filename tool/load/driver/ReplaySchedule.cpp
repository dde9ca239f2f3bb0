#include "load/driver/ReplaySchedule.h"

#include "load/driver/LoadDriver.h"
#include "load/scenario/Shape.h"
#include "load/trace/Format.h"
#include "support/Error.h"

namespace fire::load {

/// Returns the seconds from the first event to event \p Index. If the format's
/// clock is coarse, events with the same timestamp are spread evenly over one
/// tick.
static double getOffsetSeconds(const Trace &Source, size_t Index,
                               std::pair<size_t, size_t> &TickRange) {
  const std::vector<Event> &Events = Source.Events;
  double Micros = Events[Index].Time - Events[0].Time;
  if (Source.SourceFormat->Resolution == 1)
    return Micros / 1e6;
  if (Index >= TickRange.second)
    for (TickRange = {Index, Index};
         TickRange.second < Events.size() &&
         Events[TickRange.second].Time == Events[Index].Time;)
      ++TickRange.second;
  return (Micros + 1.0 * Source.SourceFormat->Resolution *
                       (Index - TickRange.first) /
                       (TickRange.second - TickRange.first)) /
         1e6;
}

ReplaySchedule::ReplaySchedule(const Trace &Source,
                               const DriverOptions &Options,
                               const Shape *Speed) {
  const std::vector<Event> &Events = Source.Events;
  std::optional<Pacer> SpeedPacer;
  if (Speed)
    SpeedPacer.emplace(*Speed);
  std::pair<size_t, size_t> TickRange;
  std::map<std::pair<uint32_t, std::string_view>, uint64_t> SkipsByOperation;
  EventIndices.reserve(Events.size() / Options.ShardCount);
  for (uint32_t I = 0; I < Events.size(); ++I) {
    if (!Options.isUnthrottled()) {
      double Seconds = getOffsetSeconds(Source, I, TickRange) / Options.Speed;
      if (SpeedPacer)
        Seconds = SpeedPacer->advanceToArea(Seconds);
      if (SpeedPacer && std::isinf(Seconds))
        break;
      if (Seconds > 1e9)
        throwError("the replay would last {:.0f} s, more than 30 years; "
                   "increase --speed",
                   Seconds);
      Duration = std::llround(Seconds * 1e9);
    }
    unsigned Traits = Events[I].Traits;
    // A script inherits the Admin trait from the commands that it issued.
    for (size_t J = I + 1; !(Traits & IssuedByScript) && J < Events.size() &&
                           Events[J].Traits & IssuedByScript;
         ++J)
      Traits |= Events[J].Traits & Admin;
    if (Options.ShardCount > 1 && !Options.belongsToShard(Events[I].Client))
      continue;
    if (std::string_view Reason = getSkipReason(Traits, Options);
        !Reason.empty()) {
      ++SkipsByOperation[{Events[I].Operation, Reason}];
      continue;
    }
    EventIndices.push_back(I);
    if (!Options.isUnthrottled())
      DueTimes.push_back(Duration);
  }
  for (const auto &[Kind, Count] : SkipsByOperation)
    SkippedCounts[fmt::format("{} ({})", Source.Operations[Kind.first],
                              Kind.second)] = Count;
}

} // namespace fire::load
