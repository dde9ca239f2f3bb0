// Reads and writes compile_commands.json.
#pragma once

#include "compiler/CompilerCommand.h"

namespace fire {

/// Removes the arguments before the compiler, such as `ccache` or `cmake -E
/// env`.
void dropLaunchers(std::vector<std::string> &Args);

/// Returns the commands in \p Text that compile C or C++, without launchers
/// such as ccache. \p File appears in error messages, and its parent is the
/// base of relative directories.
std::vector<CompilerCommand> parseDatabase(std::string_view Text,
                                           const fs::path &File);

/// Writes one entry for each source of each command, omitting precompiled
/// headers.
std::string formatDatabase(const std::vector<CompilerCommand> &Commands);

} // namespace fire
