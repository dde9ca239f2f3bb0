// Creates the commands to parse, from a compilation database or from files and
// flags.
#pragma once

#include "rewrite/model/Analysis.h"

namespace fire {

/// If \p Files is not empty, only their commands are returned.
std::vector<CompileCommand> readDatabase(const fs::path &Database,
                                         const std::vector<std::string> &Files,
                                         const ParseOptions &Options);

std::vector<CompileCommand>
createCommands(const std::vector<std::string> &Files,
               const std::vector<std::string> &Flags,
               const ParseOptions &Options);

} // namespace fire
