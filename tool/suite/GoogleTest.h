// What FIRE uses of GoogleTest beyond the TestFramework interface.
#pragma once

#include "suite/TestFramework.h"

namespace fire {

bool isGoogleTestOutput(std::string_view Output);

/// Returns the number of cases that started in \p Output.
size_t countCases(std::string_view Output);

/// Progress lines contain counts and durations, which differ when a subset of
/// the cases runs.
bool isGoogleTestProgressLine(std::string_view Line);

/// Returns the argument that excludes the cases \p Names from what \p Test
/// runs.
std::string makeGoogleTestExclusion(const TestSpec &Test,
                                    std::span<const std::string> Names);

/// Whether the order of the cases in \p Output is random.
bool isGoogleTestShuffled(std::string_view Output);

} // namespace fire
