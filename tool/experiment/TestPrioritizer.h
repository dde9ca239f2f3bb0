// Records which tests catch faults in each file and function, so that the tests
// most likely to catch a fault run first.
#pragma once

#include "faults/Site.h"

#include <array>
#include <mutex>
#include <unordered_map>

namespace fire {

/// A test, or one of its cases.
struct TestUnit {
  static constexpr uint32_t AllCases = UINT32_MAX;
  uint32_t TestIndex = 0, CaseIndex = AllCases;
};

/// Thread-safe.
class TestPrioritizer {
public:
  /// Returns, for each of \p Units, the probability that it catches a fault at
  /// \p FaultSite, given that some unit does.
  std::vector<double>
  estimateCatchProbabilities(const Site &FaultSite,
                             const std::vector<TestUnit> &Units);
  void recordCatch(const Site &FaultSite,
                   const std::vector<TestUnit> &MissedUnits,
                   TestUnit CatchingUnit);

private:
  struct CatchStatistics {
    unsigned CatchCount = 0, RunCount = 0;
  };
  using StatisticsMap = std::unordered_map<uint64_t, CatchStatistics>;
  /// Returns the project, file and function scopes, in that order.
  std::array<StatisticsMap *, 3> getScopes(const Site &FaultSite);

  std::mutex Mutex;
  std::unordered_map<std::string, StatisticsMap> Scopes;
};

} // namespace fire
