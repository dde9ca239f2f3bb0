#include "cli/Gate.h"

#include "report/Descriptions.h"
#include "support/Text.h"

#include <charconv>

namespace fire {

Option ScoreGate::getOption() {
  return {"--fail-under", &MinScore,
          "Exit with 1 if the score is below this percentage, or the campaign "
          "is incomplete"};
}

static double parseScore(std::string_view Text) {
  std::string_view Number = Text.substr(0, Text.size() - Text.ends_with('%'));
  double Score = -1;
  if (std::from_chars(Number.begin(), Number.end(), Score).ptr !=
          Number.end() ||
      !(Score >= 0 && Score <= 100))
    throwError("--fail-under: '{}' is not a percentage from 0 to 100", Text);
  return Score;
}

void ScoreGate::validateMinScore() const {
  if (!MinScore.empty())
    parseScore(MinScore);
}

ExitCode ScoreGate::checkResults(const Results &CampaignResult) const {
  if (MinScore.empty())
    return ExitCode::Success;
  Summary Totals = summarizeResults(CampaignResult);
  std::string Reason;
  if (std::vector<std::string> Errors = listCampaignErrors(CampaignResult);
      !Errors.empty())
    Reason = escapeUnprintable(Errors.front());
  else if (!CampaignResult.isFinished())
    Reason = fmt::format(
        "the campaign is unfinished, with {} of {} experiments",
        CampaignResult.Experiments.size(), CampaignResult.PlannedCount);
  else if (uint64_t ErrorCount = Totals.getCount(Outcome::Error))
    Reason = fmt::format("{} experiments could not be run", ErrorCount);
  else if (Totals.Score && Totals.Score->Percent < parseScore(MinScore))
    Reason = fmt::format("the score of {:.2f}% is under {}%",
                         Totals.Score->Percent, parseScore(MinScore));
  if (Reason.empty())
    return ExitCode::Success;
  fflush(stdout);
  fmt::print(stderr, "fire: the gate fails: {}\n", Reason);
  return ExitCode::GateFailed;
}

} // namespace fire
