#include "faults/Trigger.h"

#include "support/Text.h"

namespace fire {

std::vector<std::string> getTriggerKeys() {
  return {"when", "at",     "count",  "every",  "probability", "burst",
          "seed", "object", "thread", "caller", "from",        "until"};
}

static uint64_t readCount(const Yaml &RuleNode, const char *Key) {
  const Yaml *Value = RuleNode.findEntry(Key);
  if (Value && Value->getInteger() < 1)
    Value->rejectValue(fmt::format("'{}' must be at least 1, but is {}", Key,
                                   Value->getInteger()));
  return Value ? Value->getInteger() : 0;
}

static void readIntermittentTrigger(const Yaml &Source, FireTrigger &Trigger) {
  Trigger.Period = readCount(Source, "every");
  Trigger.BurstLength = readCount(Source, "burst");
  const Yaml *ProbabilityNode = Source.findEntry("probability");
  if (!Trigger.Period == !ProbabilityNode)
    Source.rejectValue(fmt::format("an intermittent fault requires exactly one "
                                   "of 'every' and 'probability', but has {}",
                                   ProbabilityNode ? "both" : "neither"));
  if (!ProbabilityNode)
    return;
  Trigger.Probability = ProbabilityNode->getNumber();
  if (Trigger.Probability <= 0 || Trigger.Probability > 1)
    ProbabilityNode->rejectValue(
        fmt::format("'probability' must be above 0 and at most 1, but is {}",
                    ProbabilityNode->Scalar));
}

static void readFilters(Rule &FaultRule) {
  const Yaml &Source = FaultRule.Source;
  FireTrigger &Trigger = FaultRule.Trigger;
  Trigger.ThreadNumber = readCount(Source, "thread");
  Trigger.ObjectNumber = readCount(Source, "object");
  if (Trigger.ObjectNumber > FireMaxObjects)
    Source.requireEntry("object").rejectValue(
        fmt::format("'object' must be at most {}, but is {}",
                    static_cast<int>(FireMaxObjects),
                    Source.requireEntry("object").Scalar));
  if (const Yaml *Caller = Source.findEntry("caller")) {
    FaultRule.Caller = Caller->getString();
    Trigger.CallerId = parseId(makeId("caller " + FaultRule.Caller));
  }
  if (const Yaml *FromNode = Source.findEntry("from"))
    Trigger.FromNs = FromNode->getDuration().count();
  if (const Yaml *UntilNode = Source.findEntry("until")) {
    Trigger.UntilNs = UntilNode->getDuration().count();
    if (Trigger.UntilNs <= Trigger.FromNs)
      UntilNode->rejectValue(
          fmt::format("'until' ({:g}s) must be greater than 'from' ({:g}s)",
                      Trigger.UntilNs / 1e9, Trigger.FromNs / 1e9));
  }
}

void readTrigger(Rule &FaultRule) {
  const Yaml &Source = FaultRule.Source;
  constexpr std::pair<const char *, const char *> TriggerKindByKey[] = {
      {"at", "transient"},
      {"count", "transient"},
      {"every", "intermittent"},
      {"probability", "intermittent"},
      {"burst", "intermittent"}};
  std::string TriggerKind;
  if (const Yaml *WhenNode = Source.findEntry("when"))
    TriggerKind =
        WhenNode->getChoice({"permanent", "transient", "intermittent"});
  for (auto [Key, RequiredKind] : TriggerKindByKey) {
    const Yaml *KeyNode = Source.findEntry(Key);
    if (KeyNode && TriggerKind.empty())
      TriggerKind = RequiredKind;
    if (KeyNode && TriggerKind != RequiredKind)
      KeyNode->rejectValue(
          fmt::format("'{}' requires 'when: {}', but this fault is {}", Key,
                      RequiredKind, TriggerKind));
  }
  if (TriggerKind == "transient") {
    const Yaml *AtNode = Source.findEntry("at");
    FaultRule.IsSweep = AtNode && toLowerCase(AtNode->getString()) == "each";
    FaultRule.Trigger.FirstHit =
        AtNode && !FaultRule.IsSweep ? readCount(Source, "at") : 1;
    FaultRule.Trigger.BurstLength = readCount(Source, "count");
  } else if (TriggerKind == "intermittent") {
    readIntermittentTrigger(Source, FaultRule.Trigger);
  }
  if (const Yaml *Seed = Source.findEntry("seed"))
    FaultRule.Seed = Seed->getInteger();
  readFilters(FaultRule);
}

bool isUnconditional(const FireTrigger &Trigger) {
  return !Trigger.FirstHit && !Trigger.Period && Trigger.Probability <= 0 &&
         Trigger.BurstLength <= 1 && !Trigger.ObjectNumber &&
         !Trigger.ThreadNumber && !Trigger.CallerId && !Trigger.FromNs &&
         !Trigger.UntilNs;
}

} // namespace fire
