// Prints the text report from a command.
#pragma once

#include "results/Results.h"

namespace fire {

/// Prints to standard output, in colour if that is a terminal.
void printSummary(const Results &Results);

/// Prints to standard error the command that generates the HTML report of the
/// results in \p Directory.
void suggestHtmlReport(const std::string &Directory);

} // namespace fire
