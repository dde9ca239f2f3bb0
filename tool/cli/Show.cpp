// fire show: one experiment, with its change and its output.
#include "config/Settings.h"
#include "faults/Variant.h"
#include "report/Descriptions.h"
#include "results/Store.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <unistd.h>

namespace fire {
namespace {

std::string Id, ResultsDirectory = ".fire";
bool OnlyDiff = false;

/// Returns an empty string if the fault is not a mutant or its source is not
/// stored.
std::string getDiff(const Store &ResultDatabase, const Experiment &Entry) {
  std::optional<std::string> Source = ResultDatabase.getSource(Entry.File);
  return Entry.Edits.empty() || !Source ||
                 Entry.Edits.back().End > Source->size()
             ? Entry.Patch
             : formatVariantDiff(Entry.File, *Source, Entry.Edits);
}

ExitCode runShowCommand() {
  Store ResultDatabase = Store::openForReading(ResultsDirectory);
  std::vector<Experiment> Matches = ResultDatabase.findExperiments(Id);
  std::string Diff = getDiff(ResultDatabase, Matches[0]);
  if (OnlyDiff && Diff.empty())
    throwError(
        "{} has no diff: it is not a mutant, or the results lack the source "
        "of {}",
        Id, Matches[0].File);
  for (const Experiment &Match : Matches)
    if (!OnlyDiff)
      fmt::print("{}\n", describeExperiment(Match, stdout));
  // Output that is not a terminal stays unescaped, for `git apply`.
  fmt::print("{}", isatty(STDOUT_FILENO) ? escapeUnprintable(Diff) : Diff);
  return ExitCode::Success;
}

const Registration<Command> ShowCommand(
    {"show",
     "Show one experiment: its change, outcome and output",
     "fire show 3fa1c9 | git apply",
     {{"ID", &Id, "An experiment's or a fault's id, or a prefix of it", true},
      makeResultsOption(ResultsDirectory),
      {"--diff", &OnlyDiff, "Print only the mutant's diff"}},
     runShowCommand});

} // namespace
} // namespace fire
