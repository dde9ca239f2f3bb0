#include "oracle/OutputOracle.h"

#include "oracle/Compare.h"
#include "oracle/ExitOracle.h"

namespace fire {

std::vector<std::optional<std::string>>
getObservedOutputs(const SuiteTest &Test, const RunResult &Result) {
  std::vector<std::optional<std::string>> Outputs{
      Result.Output,
      Test.Spec->WorkloadSpec->ComparesStderr ? Result.ErrorOutput : ""};
  Outputs.insert(Outputs.end(), Result.CollectedFiles.begin(),
                 Result.CollectedFiles.end());
  return Outputs;
}

namespace {

class OutputOracle final : public Oracle {
  Verdict classify(Executor &, const SuiteTest &Test,
                   const RunResult &Result) const override {
    Verdict Classification = classifyTermination(Test, Result);
    if (Classification.Result != Outcome::Masked)
      return Classification;
    const Workload &WorkloadSpec = *Test.Spec->WorkloadSpec;
    std::vector<std::optional<std::string>> Outputs =
        getObservedOutputs(Test, Result);
    for (size_t I = 0; I < Test.Baseline.ExpectedOutputs.size(); ++I) {
      std::string Name = I == 0   ? "the output"
                         : I == 1 ? "standard error"
                                  : WorkloadSpec.Outputs[I - 2];
      if (!Outputs[I])
        return {Outcome::WrongOutput, "", Name + " is missing"};
      Classification.Output = compareText(
          *Test.Baseline.ExpectedOutputs[I], *Outputs[I],
          {Test.Spec->IgnorePatterns, WorkloadSpec.AbsoluteTolerance,
           WorkloadSpec.RelativeTolerance});
      if (!Classification.Output.empty())
        return {.Result = Outcome::WrongOutput,
                .Reason = Name + " differs",
                .Output = Classification.Output};
    }
    return Classification;
  }
};

} // namespace

const Oracle &getOutputOracle() {
  static const OutputOracle Instance;
  return Instance;
}

} // namespace fire
