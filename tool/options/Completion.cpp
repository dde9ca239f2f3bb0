// Completes a command line. The scripts in tool/cli/completion only forward the
// arguments, so all shells behave the same.
#include "options/Usage.h"
#include "support/Text.h"

#include <algorithm>

namespace fire {

static constexpr const char *FileCompletionMarker = ":files\n";

std::vector<const Command *>
getSubcommands(const std::string &Group, const std::vector<Command> &Commands) {
  std::string Prefix = Group.empty() ? "" : Group + ' ';
  std::vector<const Command *> Subcommands;
  for (const Command &Subcommand : Commands)
    if (Subcommand.Name.starts_with(Prefix) &&
        Subcommand.Name.find(' ', Prefix.size()) == std::string::npos)
      Subcommands.push_back(&Subcommand);
  return Subcommands;
}

/// Returns the option \p Name if it takes a value; otherwise null.
static const Option *findOptionWithValue(const Command &CommandSpec,
                                         const std::string &Name) {
  for (const Option &Spec : CommandSpec.Options)
    if (Name.starts_with('-') && !get_if<bool *>(&Spec.Value) &&
        std::ranges::count(splitList(Spec.Names), Name))
      return &Spec;
  return nullptr;
}

static std::string formatCandidate(std::string_view Prefix,
                                   const std::string &Candidate,
                                   const std::string &Help = "") {
  return Candidate.starts_with(Prefix) ? Candidate + '\t' + Help + '\n' : "";
}

static std::string completeValue(const Option &Spec,
                                 const std::string &Prefix) {
  if (!Spec.Choices)
    return get_if<std::string *>(&Spec.Value) ||
                   get_if<std::vector<std::string> *>(&Spec.Value)
               ? FileCompletionMarker
               : "";
  // Preserve "--option=" and the earlier elements of a list.
  std::string FixedPrefix = Prefix.substr(0, Prefix.find_last_of("=,") + 1),
              Lines;
  for (const std::string &Choice : Spec.Choices())
    Lines += formatCandidate(Prefix, FixedPrefix + Choice);
  return Lines;
}

std::string completeCommandLine(const Command &Program,
                                const std::vector<Command> &Commands,
                                const std::vector<std::string> &Arguments) {
  const Command *CurrentCommand = &Program;
  const Option *PendingOption = nullptr;
  std::string Group, Prefix = Arguments.empty() ? "" : Arguments.back();
  for (size_t I = 0; I + 1 < Arguments.size(); ++I) {
    if (std::exchange(PendingOption, nullptr))
      continue;
    if (Arguments[I] == "--")
      return FileCompletionMarker;
    PendingOption = findOptionWithValue(*CurrentCommand, Arguments[I]);
    for (const Command *Subcommand : getSubcommands(Group, Commands))
      if (splitList(Subcommand->Name, ' ').back() == Arguments[I]) {
        CurrentCommand = Subcommand;
        Group = Subcommand->Name;
      }
  }
  if (size_t EqualsOffset = Prefix.find('=');
      !PendingOption && EqualsOffset != Prefix.npos)
    PendingOption =
        findOptionWithValue(*CurrentCommand, Prefix.substr(0, EqualsOffset));
  if (PendingOption)
    return completeValue(*PendingOption, Prefix);

  std::string Lines;
  if (Prefix.starts_with('-')) {
    for (const Option &Spec : CurrentCommand->Options)
      Lines += formatCandidate(Prefix, splitList(Spec.Names).back(), Spec.Help);
    return Lines + formatCandidate(Prefix, "--help",
                                   "Print the options and an example");
  }
  for (const Option &Spec : CurrentCommand->Options)
    if (!Spec.Names.starts_with('-'))
      return completeValue(Spec, Prefix);
  for (const Command *Subcommand : getSubcommands(Group, Commands))
    Lines += formatCandidate(Prefix, splitList(Subcommand->Name, ' ').back(),
                             Subcommand->Help);
  return Lines;
}

} // namespace fire
