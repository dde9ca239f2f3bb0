#include "report/Concerns.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

namespace fire {

enum : size_t {
  Corruption,
  Crash,
  SurvivingMutant,
  Anomaly,
  MutantCorruption,
  Unreached
};

const std::array<Concern, 6> Concerns = {{
    {"silent-corruption", "silent corruption", "Silent corruptions",
     "The program continued after a bad value or a failed call, and produced "
     "wrong output without an error. Check the value or the result here, and "
     "report the error.",
     8, true},
    {"crash", "crash or hang", "Crashes and hangs",
     "A bad value or a failed call crashed or hung the program. Handle it "
     "here, and fail with a message or recover.",
     4, true},
    {"surviving-mutant", "surviving mutant", "Surviving mutants",
     "This code ran with a defect that no check detected. Add a check that "
     "fails with this change, unless the change makes no difference.",
     2, true},
    {"resource-anomaly", "resource anomaly", "Resource anomalies",
     "The output was correct, and only resource usage shows the fault. Tests "
     "would pass; `fire compare` can detect it.",
     1, false},
    {"mutant-corruption", "silent corruption by a mutant",
     "Silent corruptions by mutants",
     "Only the comparison with the golden run shows this defect; the program "
     "itself reported nothing. Make sure that a test checks this output.",
     1, false},
    {"not-reached", "not reached", "Not reached",
     "The site never ran, or the trigger never fired. Add a test or a workload "
     "that reaches it.",
     0, true},
}};

std::vector<const Concern *> findConcerns(const Results &Results) {
  std::unordered_set<std::string_view> Caught, Reached;
  for (const Experiment &Experiment : Results.Experiments) {
    if (isCaught(Experiment.FinalVerdict.Result))
      Caught.insert(Experiment.FaultId);
    if (isCaught(Experiment.FinalVerdict.Result) ||
        Experiment.FinalVerdict.Result == Outcome::Masked)
      Reached.insert(Experiment.FaultId);
  }
  auto GetConcern = [&](const Experiment &Experiment) -> const Concern * {
    auto SelectIf = [](bool Condition, size_t Index) {
      return Condition ? &Concerns[Index] : nullptr;
    };
    // The tests must catch every fault, but one workload that does is enough.
    auto IsAbsentFrom = [&](const auto &FaultIds) {
      return Experiment.Workload.empty() ||
             !FaultIds.contains(Experiment.FaultId);
    };
    switch (Experiment.FinalVerdict.Result) {
    case Outcome::NotReached:
      return SelectIf(IsAbsentFrom(Reached), Unreached);
    case Outcome::Masked:
      return SelectIf(Experiment.isMutant() && IsAbsentFrom(Caught),
                      SurvivingMutant);
    case Outcome::Anomaly:
      return &Concerns[Anomaly];
    case Outcome::WrongOutput:
      return &Concerns[Experiment.isMutant() ? MutantCorruption : Corruption];
    case Outcome::Detected:
      return SelectIf(!Experiment.isMutant() &&
                          std::isinf(Experiment.FinalVerdict.RecoverySeconds),
                      Crash);
    case Outcome::Crash:
    case Outcome::Hang:
    case Outcome::Exhausted:
      return SelectIf(!Experiment.isMutant(), Crash);
    case Outcome::Error:
      break;
    }
    return nullptr;
  };
  std::vector<const Concern *> ExperimentConcerns(Results.Experiments.size());
  std::ranges::transform(Results.Experiments, ExperimentConcerns.begin(),
                         GetConcern);
  return ExperimentConcerns;
}

std::vector<Hotspot>
rankFunctions(const Results &Results,
              const std::vector<const Concern *> &ExperimentConcerns) {
  std::map<std::pair<std::string_view, std::string_view>, Hotspot> ByFunction;
  for (size_t I = 0; I < ExperimentConcerns.size(); ++I)
    if (const Experiment &Experiment = Results.Experiments[I];
        ExperimentConcerns[I])
      ByFunction[{Experiment.File, Experiment.Function}].push_back(I);
  std::vector<std::pair<uint64_t, Hotspot>> WeightedHotspots;
  for (auto &[Name, Members] : ByFunction) {
    std::ranges::stable_sort(Members, {},
                             [&](size_t I) { return ExperimentConcerns[I]; });
    // Count each line once, as one fix usually resolves all its experiments.
    std::set<unsigned> Lines;
    uint64_t Weight = 0;
    for (size_t I : Members)
      if (Lines.insert(Results.Experiments[I].Line).second)
        Weight += ExperimentConcerns[I]->Weight;
    WeightedHotspots.emplace_back(Weight, std::move(Members));
  }
  std::ranges::stable_sort(WeightedHotspots, std::greater(),
                           [](const auto &Entry) {
                             return std::pair(Entry.first, Entry.second.size());
                           });
  std::vector<Hotspot> Ranked;
  Ranked.reserve(WeightedHotspots.size());
  for (auto &[Weight, Members] : WeightedHotspots)
    Ranked.push_back(std::move(Members));
  return Ranked;
}

} // namespace fire
