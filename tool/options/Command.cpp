#include "options/Command.h"

#include "options/Usage.h"
#include "support/Text.h"

#include <CLI/CLI.hpp>

namespace fire {

static void addOption(CLI::App &App, const Option &Spec) {
  auto AddToApp = [&]<class T>(T *Value) {
    if constexpr (std::is_same_v<T, bool>) {
      return App.add_flag(Spec.Names, *Value, Spec.Help);
    } else {
      CLI::Option *CliOption = App.add_option(Spec.Names, *Value, Spec.Help);
      if constexpr (std::is_same_v<T, std::vector<std::string>>)
        CliOption->allow_extra_args(!Spec.Names.starts_with('-'));
      else if (*Value != T{})
        CliOption->capture_default_str();
      return CliOption;
    }
  };
  CLI::Option *CliOption =
      std::visit(AddToApp, Spec.Value)->required(Spec.IsRequired);
  if (!Spec.Names.starts_with('-'))
    CliOption->type_name("");
}

static void configureApp(CLI::App &App, const Command &Spec,
                         const Command *&SelectedCommand) {
  std::string Footer = "Example:";
  for (const std::string &Line : splitList(Spec.Example, '\n'))
    Footer += "\n  " + Line;
  App.description(Spec.Help)->footer(Footer);
  for (const Option &OptionSpec : Spec.Options)
    addOption(App, OptionSpec);
  App.preparse_callback([&](size_t) { SelectedCommand = &Spec; });
}

static std::vector<std::string> getArgumentNames(CLI::App &App) {
  std::vector<std::string> Names;
  for (const CLI::App *Subcommand : App.get_subcommands({}))
    Names.push_back(Subcommand->get_name());
  for (const CLI::Option *CliOption : App.get_options())
    for (const std::string &Name : CliOption->get_lnames())
      Names.push_back("--" + Name);
  return Names;
}

int runCommandLine(const Command &Program, std::vector<Command> Commands,
                   int Argc, char **Argv) {
  return runMain(Program.Name.c_str(), [&] {
    // A group sorts before the commands in it.
    std::ranges::sort(Commands, {}, &Command::Name);
    // These two hidden options are for the completion scripts and the build.
    std::string_view FirstArgument = Argc > 1 ? Argv[1] : "";
    if (FirstArgument == "--complete") {
      fmt::print("{}", completeCommandLine(Program, Commands,
                                           {Argv + 2, Argv + Argc}));
      return ExitCode::Success;
    }
    if (FirstArgument == "--write-man-pages" && Argc == 3) {
      writeManPages(Program, Commands, Argv[2]);
      return ExitCode::Success;
    }
    CLI::App App("", Program.Name);
    const Command *SelectedCommand = &Program;
    configureApp(App, Program, SelectedCommand);
    App.set_version_flag("--version", Program.Name + " " FIRE_VERSION);
    App.require_subcommand(0, 1);
    auto FindSubcommand = [&](const std::vector<std::string> &NameParts) {
      CLI::App *Subcommand = &App;
      for (const std::string &NamePart : NameParts)
        Subcommand = Subcommand->get_subcommand(NamePart);
      return Subcommand;
    };
    for (const Command &Spec : Commands) {
      std::vector<std::string> NameParts = splitList(Spec.Name, ' ');
      CLI::App *Group =
          FindSubcommand({NameParts.begin(), NameParts.end() - 1});
      configureApp(*Group->add_subcommand(NameParts.back()), Spec,
                   SelectedCommand);
    }
    auto GetSelectedApp = [&] {
      return SelectedCommand == &Program
                 ? &App
                 : FindSubcommand(splitList(SelectedCommand->Name, ' '));
    };
    try {
      App.parse(Argc, Argv);
    } catch (const CLI::Success &Request) {
      return static_cast<ExitCode>(App.exit(Request));
    } catch (const CLI::ParseError &Exception) {
      std::vector<std::string> ExtraArguments = App.remaining(true);
      std::erase(ExtraArguments, "--");
      if (ExtraArguments.empty())
        throwError("{}; see --help", Exception.what());
      throwError("unknown argument '{}'{}", ExtraArguments.front(),
                 formatSuggestion(ExtraArguments.front(),
                                  getArgumentNames(*GetSelectedApp())));
    }
    if (SelectedCommand->Run)
      return SelectedCommand->Run();
    fmt::print(stderr, "{}", App.help());
    return ExitCode::BadInput;
  });
}

} // namespace fire
