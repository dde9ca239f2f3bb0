#include "experiment/TestPrioritizer.h"

namespace fire {

static uint64_t getUnitKey(TestUnit Unit) {
  return uint64_t(Unit.TestIndex) << 32 | Unit.CaseIndex;
}

std::array<TestPrioritizer::StatisticsMap *, 3>
TestPrioritizer::getScopes(const Site &FaultSite) {
  return {&Scopes[""], &Scopes[FaultSite.File],
          &Scopes[FaultSite.File + ':' + FaultSite.Function]};
}

std::vector<double> TestPrioritizer::estimateCatchProbabilities(
    const Site &FaultSite, const std::vector<TestUnit> &Units) {
  std::vector<double> Probabilities(Units.size(), 0.25);
  std::scoped_lock Lock(Mutex);
  // Each scope's estimate is the prior for the next, with the weight of one
  // run.
  for (const StatisticsMap *Scope : getScopes(FaultSite))
    for (size_t I = 0; I < Units.size(); ++I)
      if (auto It = Scope->find(getUnitKey(Units[I])); It != Scope->end())
        Probabilities[I] = (It->second.CatchCount + Probabilities[I]) /
                           (It->second.RunCount + 1);
  return Probabilities;
}

void TestPrioritizer::recordCatch(const Site &FaultSite,
                                  const std::vector<TestUnit> &MissedUnits,
                                  TestUnit CatchingUnit) {
  std::scoped_lock Lock(Mutex);
  for (StatisticsMap *Scope : getScopes(FaultSite)) {
    for (TestUnit Unit : MissedUnits)
      ++(*Scope)[getUnitKey(Unit)].RunCount;
    ++(*Scope)[getUnitKey(CatchingUnit)].RunCount;
    ++(*Scope)[getUnitKey(CatchingUnit)].CatchCount;
  }
}

} // namespace fire
