#include "detect/Sequential.h"

#include "detect/Diagnose.h"
#include "detect/EValue.h"

#include <algorithm>

namespace fire::detect {
namespace {

std::vector<double> negateValues(std::vector<double> Values) {
  for (double &Value : Values)
    Value = -Value;
  return Values;
}

/// A rank test of one feature's values in the runs of both versions.
class RankTest {
public:
  RankTest(const Feature &Definition, Runs Baseline, Runs Test)
      : Old(Definition.measureRuns(Baseline)),
        New(Definition.measureRuns(Test)),
        Tolerance(Definition.StoredMargin.getThreshold(computeMedian(Old))),
        IsApplicable(Definition.isApplicable(Baseline)) {}

  /// Returns the two-sided e-value for the first \p Count test runs.
  double computeEValue(size_t Count) const {
    if (!IsApplicable)
      return 0;
    std::vector<double> Prefix(New.begin(), New.begin() + Count);
    return (computeRankEValue(Old, Prefix, Tolerance) +
            computeRankEValue(negateValues(Old), negateValues(Prefix),
                              Tolerance)) /
           2;
  }

private:
  std::vector<double> Old, New;
  double Tolerance;
  bool IsApplicable;
};

/// Returns whether a large change in run time alone would raise an alarm.
bool hasSufficientPower(const std::vector<Feature> &Features,
                        size_t BaselineCount, size_t TestCount,
                        double FalseAlarmRate) {
  double MaxEValue = computeRankEValue(std::vector(BaselineCount, 0.0),
                                       std::vector(TestCount, 1.0), 0);
  double RunTimeWeight =
      std::ranges::find(Features, RunTime, &Feature::Name)->Weight;
  return MaxEValue / 2 * RunTimeWeight >= 1 / FalseAlarmRate;
}

} // namespace

Verdict detectSequentially(Runs Baseline, Runs Test, double FalseAlarmRate) {
  std::vector<Feature> Features = getFeatures(Baseline[0]);
  std::vector<RankTest> RankTests;
  RankTests.reserve(Features.size());
  for (const Feature &Definition : Features)
    RankTests.emplace_back(Definition, Baseline, Test);

  std::vector<double> EValues(Features.size());
  // Testing less often is equally valid, and is faster for thousands of runs.
  for (size_t Count = 0; Count < Test.size();) {
    Count = std::min(Count + 1 + Count / 64, Test.size());
    double Sum = 0;
    for (size_t I = 0; I < Features.size(); ++I) {
      EValues[I] = RankTests[I].computeEValue(Count);
      Sum += EValues[I] * Features[I].Weight;
    }
    if (Sum >= 1 / FalseAlarmRate)
      return {true, Count,
              diagnoseAnomaly(Baseline, Test.first(Count), Features, EValues)};
  }
  if (!hasSufficientPower(Features, Baseline.size(), Test.size(),
                          FalseAlarmRate))
    return {std::nullopt, Test.size()};
  return {false, Test.size()};
}

Diagnosis diagnoseDifference(Runs Baseline, Runs Test) {
  std::vector<Feature> Features = getFeatures(Baseline[0]);
  std::vector<double> EValues;
  EValues.reserve(Features.size());
  for (const Feature &Definition : Features)
    EValues.push_back(
        RankTest(Definition, Baseline, Test).computeEValue(Test.size()));
  return diagnoseAnomaly(Baseline, Test, Features, EValues);
}

} // namespace fire::detect
