// A command and its options as plain data. Only Command.cpp includes CLI11,
// which is slow to compile.
#pragma once

#include "support/Error.h"

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

namespace fire {

struct Option {
  /// "-o,--out" for an option, "FILE" for a positional argument.
  std::string Names;
  /// The variable that receives the value; its initial value is the default. A
  /// bool makes the option a flag, and a vector makes it repeatable.
  std::variant<bool *, unsigned *, uint64_t *, double *, std::string *,
               std::optional<uint64_t> *, std::optional<double> *,
               std::vector<std::string> *>
      Value;
  std::string Help;
  bool IsRequired = false;
  /// Provides the completion candidates. If empty, the shell completes file
  /// names.
  std::function<std::vector<std::string>()> Choices;

  Option &setChoiceProvider(decltype(Choices) Provider) {
    Choices = std::move(Provider);
    return *this;
  }
  Option &setChoices(const std::vector<std::string> &Values) {
    return setChoiceProvider([Values] { return Values; });
  }
};

struct Command {
  /// "run", or "trace synth" for a command inside the group "trace".
  std::string Name;
  std::string Help;
  /// One command per line.
  std::string Example;
  std::vector<Option> Options;
  /// Empty for a group of commands.
  std::function<ExitCode()> Run;
};

/// Parses the arguments of \p Program, and runs it or one of its \p Commands.
int runCommandLine(const Command &Program, std::vector<Command> Commands,
                   int Argc, char **Argv);

} // namespace fire
