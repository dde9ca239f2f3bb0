#include "oracle/SessionComparison.h"

#include <algorithm>
#include <fmt/format.h>

namespace fire {
namespace {

/// A latency spike after this many seconds without degradation is not
/// attributed to the fault.
constexpr double AttributionWindowSeconds = 1;

/// Allows twice the highest golden failure rate for \p Kind.
double computeAllowedFailures(const Session &Observed,
                              const std::vector<Session> &GoldenSessions,
                              const std::string &Kind) {
  double MaxFraction = 0;
  for (const Session &GoldenSession : GoldenSessions)
    if (auto It = std::ranges::find(GoldenSession.Failures, Kind,
                                    &Session::Failure::Kind);
        It != GoldenSession.Failures.end())
      MaxFraction = std::max(MaxFraction, double(It->Count) /
                                              double(GoldenSession.SentCount));
  return 2 * MaxFraction * double(Observed.SentCount);
}

/// A digest is a sum, so this also matches different counts of identical
/// replies.
bool haveMatchingDigests(const Session::Operation &Lhs,
                         const Session::Operation &Rhs) {
  return Lhs.Digest * Rhs.SentCount == Rhs.Digest * Lhs.SentCount;
}

bool hasWrongReplies(const Session::Operation &Observed,
                     const std::vector<Session> &GoldenSessions) {
  const Session::Operation *FirstOperation = nullptr;
  bool IsComparable = false;
  for (const Session &GoldenSession : GoldenSessions) {
    auto It = std::ranges::find(GoldenSession.Operations, Observed.Name,
                                &Session::Operation::Name);
    if (It == GoldenSession.Operations.end())
      return false;
    FirstOperation = FirstOperation ? FirstOperation : &*It;
    if (!haveMatchingDigests(*FirstOperation, *It))
      return false;
    // If runs with different request counts match, all their replies are
    // identical.
    IsComparable |= It->SentCount == Observed.SentCount ||
                    It->SentCount != FirstOperation->SentCount;
  }
  return IsComparable && !haveMatchingDigests(*FirstOperation, Observed);
}

/// Returns the minimum golden latency at \p Time, because any one run may
/// contain a latency spike.
double getGoldenLatency(const std::vector<Session> &GoldenSessions,
                        double Time) {
  double MinLatency = INFINITY;
  for (const Session &GoldenSession : GoldenSessions)
    if (auto Index = size_t(Time / GoldenSession.SliceDuration);
        Index < GoldenSession.Timeline.size())
      MinLatency = std::min(MinLatency, GoldenSession.Timeline[Index].Latency);
  return std::isinf(MinLatency) ? 0 : MinLatency;
}

double computeRecoveryTime(const Session &Observed,
                           const std::vector<Session> &GoldenSessions) {
  uint64_t MaxGoldenFailures = 0;
  for (const Session &GoldenSession : GoldenSessions)
    for (const Session::TimeSlice &Slice : GoldenSession.Timeline)
      MaxGoldenFailures = std::max(MaxGoldenFailures, Slice.FailureCount);
  std::optional<double> DegradationStart;
  double DegradationEnd = 0, LastSuccessTime = 0;
  for (size_t I = 0; I < Observed.Timeline.size(); ++I) {
    const Session::TimeSlice &Slice = Observed.Timeline[I];
    double Start = double(I) * Observed.SliceDuration,
           End = Start + Observed.SliceDuration;
    if (Slice.SuccessCount)
      LastSuccessTime = End;
    bool IsAttributable =
        DegradationStart
            ? Start < std::max(DegradationEnd, Observed.WindowEnd) +
                          AttributionWindowSeconds
            : !Observed.WindowEnd ||
                  Start < Observed.WindowEnd + AttributionWindowSeconds;
    bool IsSlow = End > Observed.WindowStart && IsAttributable &&
                  Slice.Latency >
                      3 * getGoldenLatency(GoldenSessions,
                                           Start + Observed.SliceDuration / 2) +
                          0.02;
    if (!IsSlow && Slice.FailureCount <= 2 * MaxGoldenFailures)
      continue;
    DegradationStart = DegradationStart.value_or(Start);
    DegradationEnd =
        std::max({DegradationEnd, End, IsSlow ? Start + Slice.Latency : 0});
  }
  if (!DegradationStart)
    return 0;
  if (LastSuccessTime <= DegradationEnd)
    return INFINITY;
  return std::max(DegradationEnd - (Observed.WindowEnd ? Observed.WindowEnd
                                                       : *DegradationStart),
                  0.0);
}

} // namespace

Verdict classifySession(const Session &Observed,
                        const std::vector<Session> &GoldenSessions,
                        const std::vector<Pattern> &IgnorePatterns) {
  Verdict SessionVerdict{.Result = Outcome::Masked,
                         .RecoverySeconds =
                             computeRecoveryTime(Observed, GoldenSessions)};
  std::vector<std::string> Kinds, MismatchedOperations;
  uint64_t FailureCount = 0;
  bool HasTimeout = false;
  for (const auto &[Kind, Count, IsTimeout] : Observed.Failures) {
    // A request without any reply is never tolerated.
    if (!Observed.LostCount &&
        double(Count) <= computeAllowedFailures(Observed, GoldenSessions, Kind))
      continue;
    Kinds.push_back(Kind);
    FailureCount += Count;
    HasTimeout |= IsTimeout;
  }
  if (FailureCount) {
    SessionVerdict.Result =
        HasTimeout && std::isinf(SessionVerdict.RecoverySeconds)
            ? Outcome::Hang
            : Outcome::Detected;
    SessionVerdict.Reason =
        fmt::format("{} of {} requests failed ({})", FailureCount,
                    Observed.SentCount, fmt::join(Kinds, ", "));
    return SessionVerdict;
  }
  for (const Session::Operation &Operation : Observed.Operations)
    if (hasWrongReplies(Operation, GoldenSessions) &&
        std::ranges::none_of(IgnorePatterns, [&](const Pattern &IgnorePattern) {
          return IgnorePattern.hasMatch(Operation.Name);
        }))
      MismatchedOperations.push_back(Operation.Name);
  if (MismatchedOperations.empty()) {
    SessionVerdict.Reason =
        fmt::format("the slowest reply took {:.3g} s", Observed.MaxLatency);
    return SessionVerdict;
  }
  // Only the sum of the reply digests is compared, so the recovery time is
  // unknown.
  return {.Result = Outcome::WrongOutput,
          .Reason = fmt::format("the replies to {} differ",
                                fmt::join(MismatchedOperations, ", "))};
}

} // namespace fire
