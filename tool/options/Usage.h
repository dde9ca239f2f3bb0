// Generates man pages and shell completions from a program's commands.
#pragma once

#include "options/Command.h"
#include "support/Files.h"

namespace fire {

/// Writes a page for \p Program, and one for each command, into
/// \p OutputDirectory.
void writeManPages(const Command &Program, const std::vector<Command> &Commands,
                   const fs::path &OutputDirectory);

/// Returns the completions of the last of \p Arguments, one per line: the
/// candidate, a tab and its help text. Returns ":files" if a file name is
/// expected.
std::string completeCommandLine(const Command &Program,
                                const std::vector<Command> &Commands,
                                const std::vector<std::string> &Arguments);

/// The direct subcommands of \p Group, which is empty for the program.
std::vector<const Command *>
getSubcommands(const std::string &Group, const std::vector<Command> &Commands);

} // namespace fire
