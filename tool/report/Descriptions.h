// Text descriptions of experiments and campaigns, shared by all report formats.
// They may contain raw user bytes unless documented as printable.
#pragma once

#include "results/Results.h"
#include "support/Terminal.h"

namespace fire {

/// Such as "relational: < -> <=".
std::string describeFault(const Experiment &Experiment);

/// The location and the fault, such as "a.c:3: relational: < -> <= in f".
std::string formatHeadline(const Experiment &Experiment);
std::string formatHeadlineWithWorkload(const Experiment &Experiment);

/// Such as "crash: killed by SIGSEGV".
std::string describeOutcome(const Verdict &Verdict);

Colour getOutcomeColour(Outcome Result);

/// Such as "recovered in 0.25 s"; empty if that was not measured.
std::string describeRecovery(const Verdict &Verdict);

/// Returns all details of \p Experiment as printable text, in colour if
/// \p Stream is a terminal.
std::string describeExperiment(const Experiment &Experiment,
                               FILE *Stream = nullptr);

/// Such as "Unfinished: 3 of 40 experiments, shard 1/2"; printable.
std::string describeCampaignSize(const Results &Results);

/// Such as "81.5%", with its interval if the campaign is a sample.
std::string formatRate(const Results &Results, const Rate &Estimate);

/// Returns the notes that apply to the whole campaign.
std::vector<std::string> listNotes(const Results &Results);

/// The reasons, other than missing verdicts, why the score does not describe
/// the selected code as it is now.
std::vector<std::string> listCampaignErrors(const Results &Results);

/// Returns the option that selects the results in \p Directory, " --results
/// DIRECTORY", or "" for the default.
std::string formatResultsArgument(const std::string &Directory);

} // namespace fire
