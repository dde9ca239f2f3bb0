// fire report: the stored results, in one of the formats of tool/report.
#include "cli/Gate.h"
#include "cli/OutputPath.h"
#include "config/Settings.h"
#include "report/Format.h"
#include "report/Text.h"
#include "results/Store.h"
#include "support/Registry.h"

namespace fire {
namespace {

struct {
  std::string FormatName, OutputFile, ResultsDirectory = ".fire";
  ScoreGate Gate;
} Options;

ExitCode runReportCommand() {
  const ReportFormat Format = Options.FormatName.empty()
                                  ? inferReportFormat(Options.OutputFile)
                                  : findReportFormat(Options.FormatName);
  Options.Gate.validateMinScore();
  if (!Options.OutputFile.empty())
    validateOutputPath(Options.OutputFile,
                       {fs::path(Options.ResultsDirectory) / "results.db"});
  Results StoredResults = Store::openForReading(Options.ResultsDirectory)
                              .loadResults(Format.NeedsDetails);
  if (Options.OutputFile.empty() && Format.Name == "text")
    printSummary(StoredResults);
  else if (Options.OutputFile.empty())
    fmt::print("{}", Format.Write(StoredResults));
  else
    writeFile(Options.OutputFile, Format.Write(StoredResults));
  return Options.Gate.checkResults(StoredResults);
}

const Registration<Command> ReportCommand(
    {"report",
     "Write the results of a campaign, finished or not",
     "fire report -o report.html\n  fire report --format sarif -o fire.sarif",
     {Option{"--format", &Options.FormatName,
             "text, json, html, csv, sarif, junit or stryker; by default "
             "inferred from -o, or text"}
          .setChoiceProvider(getReportFormatNames),
      {"-o,--out", &Options.OutputFile,
       "The file to write; by default standard output"},
      makeResultsOption(Options.ResultsDirectory),
      Options.Gate.getOption()},
     runReportCommand});

} // namespace
} // namespace fire
