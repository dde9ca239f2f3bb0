// Reads the options of a `ctest` command, and the list of tests that it prints.
#pragma once

#include "support/Files.h"

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <vector>

namespace fire {

struct CTestCommand {
  std::string TestDirectory; ///< --test-dir
  std::string Configuration; ///< -C, or the configuration of the test preset.
  std::string TestPreset, ConfigurePreset;
  std::string PresetsFile; ///< --presets-file
  /// The arguments after `ctest`, without --test-dir.
  std::vector<std::string> Arguments;
};

/// \p Words start with `ctest`. Reads the test preset, if they name one, from
/// the preset files in \p SourceDirectory.
CTestCommand parseCTestCommand(const std::vector<std::string> &Words,
                               const fs::path &SourceDirectory);

/// The array of tests in the \p Output of --show-only=json-v1, if it has one.
std::optional<nlohmann::json> parseTestList(std::string_view Output);

} // namespace fire
