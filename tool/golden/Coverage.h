// Builds TestSuite::CoverageBySite from the event logs of coverage runs, and
// extracts GoogleTest's cases from them.
#pragma once

#include "suite/TestSuite.h"

namespace fire {

/// Makes \p Spec a coverage run of a build that has \p SiteCount sites.
void enableCoverage(RunSpec &Spec, size_t SiteCount);

/// Adds the coverage of a full run of test \p TestIndex. Tests must be added in
/// order.
void addTestCoverage(TestSuite &Suite, uint32_t TestIndex,
                     const RunResult &Result);

/// Adds the coverage of each case of test \p TestIndex, from one process per
/// case.
void addCaseCoverage(TestSuite &Suite, uint32_t TestIndex,
                     const std::vector<RunResult> &CaseResults);

} // namespace fire
