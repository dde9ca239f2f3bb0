#include "config/Rules.h"

#include "support/Units.h"

using namespace std::chrono_literals;

namespace fire {

ProfileRules readProfileRules(const Yaml &Entry) {
  Entry.expectKeys({"interval", "window", "warmup", "max-runs", "false-alarms",
                    "resolution"});
  ProfileRules Rules;
  for (auto [Name, Time] :
       {std::pair("interval", &Rules.Interval), {"window", &Rules.Window}}) {
    const Yaml *Value = Entry.findEntry(Name);
    if (!Value)
      continue;
    *Time = Value->getDuration();
    if (*Time < 1ms || *Time > 24h)
      Value->rejectValue(
          fmt::format("'{}' must be from 1ms to 24h, but is '{}'", Name,
                      Value->getString()));
  }
  if (const Yaml *Value = Entry.findEntry("warmup"))
    Rules.WarmUpRuns = Value->getIntegerInRange(0, 1000);
  if (const Yaml *Value = Entry.findEntry("max-runs"))
    Rules.MaxRuns = Value->getIntegerInRange(1, 10000);
  for (auto [Name, Fraction] :
       {std::pair("false-alarms", &Rules.FalseAlarmRate),
        {"resolution", &Rules.Resolution}}) {
    const Yaml *Value = Entry.findEntry(Name);
    if (!Value)
      continue;
    *Fraction = Value->runWithLocation(
        [&] { return parsePercent(Value->getString()); });
    if (*Fraction <= 0 || *Fraction >= 1)
      Value->rejectValue(fmt::format(
          "'{}' must be more than 0% and less than 100%, but is '{}'", Name,
          Value->getString()));
  }
  return Rules;
}

} // namespace fire
