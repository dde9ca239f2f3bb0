#include "oracle/Oracle.h"

namespace fire {

static const Oracle &selectOracle(const TestSpec &Test) {
  if (Test.isServer())
    return getServerOracle();
  if (!Test.WorkloadSpec)
    return getExitOracle();
  return Test.WorkloadSpec->CheckCommand.empty() ? getOutputOracle()
                                                 : getCommandOracle();
}

Verdict classifyRun(Executor &TestExecutor, const SuiteTest &Test,
                    const RunResult &Run) {
  return selectOracle(*Test.Spec).classify(TestExecutor, Test, Run);
}

} // namespace fire
