#include "faults/FaultId.h"

namespace fire {

std::string formatParameterNotation(std::string_view Name,
                                    std::string_view Value) {
  return fmt::format(" {} {}", Name, Value);
}

std::string formatTriggerNotation(const Rule &FaultRule) {
  const FireTrigger &Trigger = FaultRule.Trigger;
  std::string Text = FaultRule.StoresValue ? ", stored" : "";
  auto AppendTriggerField = [&](auto Value, const char *Format) {
    if (Value > 0)
      Text += fmt::format(fmt::runtime(Format), Value);
  };
  if (!FaultRule.IsSweep)
    AppendTriggerField(Trigger.FirstHit, ", at hit {}");
  AppendTriggerField(Trigger.Period, ", every {} hits");
  AppendTriggerField(Trigger.Probability, ", with probability {}");
  if (Trigger.BurstLength > 1)
    AppendTriggerField(Trigger.BurstLength, ", for {} hits");
  AppendTriggerField(Trigger.ObjectNumber, ", on object {}");
  AppendTriggerField(Trigger.ThreadNumber, ", in thread {}");
  if (!FaultRule.Caller.empty())
    Text += ", beneath " + FaultRule.Caller;
  AppendTriggerField(static_cast<double>(Trigger.FromNs) / 1e9, ", from {} s");
  AppendTriggerField(static_cast<double>(Trigger.UntilNs) / 1e9,
                     ", until {} s");
  return Text;
}

std::string computeFaultId(const Site &FaultSite, const std::string &Model,
                           const std::string &Parameters, const Rule &FaultRule,
                           uint64_t Seed) {
  std::string Trigger = formatTriggerNotation(FaultRule) +
                        (FaultRule.IsSweep ? ", at each hit" : "");
  if (FaultSite.Kind == SiteKind::Code && Trigger.empty())
    return FaultSite.Id;
  return makeId(fmt::format("{} {}{}{} {}", FaultSite.Id, Model, Parameters,
                            Trigger, Seed));
}

std::string computeSweepStepId(const std::string &SweepId, uint64_t Hit) {
  return makeId(fmt::format("{} {}", SweepId, Hit));
}

} // namespace fire
