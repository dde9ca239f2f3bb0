// Classifies the client-side behaviour of a server that kept running by
// comparing it with the golden runs.
#pragma once

#include "results/Results.h"
#include "server/Session.h"
#include "support/Pattern.h"

namespace fire {

/// Returns the outcome, its reason and the recovery time. \p GoldenSessions
/// must not be empty. Replies to operations that match \p IgnorePatterns are
/// not compared.
Verdict classifySession(const Session &Observed,
                        const std::vector<Session> &GoldenSessions,
                        const std::vector<Pattern> &IgnorePatterns);

} // namespace fire
