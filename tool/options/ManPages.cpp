// Writes a man page for each command, from the same data as its --help.
#include "options/Usage.h"
#include "support/Text.h"

#include <fmt/format.h>

#include <algorithm>

namespace fire {

static constexpr const char *ExitStatusSection = R"(.SH EXIT STATUS
.IP 0
Success.
.IP 1
A gate failed, or an anomaly was found.
.IP 2
Invalid usage or input.
.IP 3
The target does not build, or fails with no fault active.
.IP 4
Too few runs for a verdict.
.IP 5
An internal error: a defect in FIRE.
)";

/// Escapes \p Text for roff. The result is also safe at the start of a line.
static std::string escapeRoff(std::string_view Text) {
  std::string EscapedText = Text.starts_with('.') ? "\\&" : "";
  for (char C : Text)
    EscapedText += C == '\\'   ? "\\e"
                   : C == '-'  ? "\\-"
                   : C == '\'' ? "\\(aq"
                   : C == '`'  ? "\\(ga"
                               : std::string(1, C);
  return EscapedText;
}

static std::string getPageName(std::string FullName) {
  std::ranges::replace(FullName, ' ', '-');
  return FullName;
}

static std::string formatDefaultValue(const Option &Spec) {
  auto FormatValue = []<class T>(const T *Value) -> std::string {
    if constexpr (!std::is_same_v<T, bool> && fmt::is_formattable<T>::value)
      if (*Value != T{})
        return fmt::format("{}", *Value);
    return "";
  };
  return std::visit(FormatValue, Spec.Value);
}

static std::string formatOption(const Option &Spec) {
  if (!Spec.Names.starts_with('-'))
    return fmt::format("\\fI{}\\fR{}", Spec.Names,
                       get_if<std::vector<std::string> *>(&Spec.Value) ? "..."
                                                                       : "");
  return fmt::format("\\fB{}\\fR{}",
                     fmt::join(splitList(escapeRoff(Spec.Names)), ", "),
                     get_if<bool *>(&Spec.Value) ? "" : " \\fIVALUE\\fR");
}

static std::string formatSynopsis(const std::string &FullName,
                                  const Command &Spec) {
  std::string Text =
      fmt::format(".B {}\n{}\n", escapeRoff(FullName),
                  Spec.Run ? "[\\fIOPTION\\fR...]" : "\\fICOMMAND\\fR");
  for (bool IsNamed : {true, false})
    for (const Option &OptionSpec : Spec.Options)
      if (OptionSpec.Names.starts_with('-') == IsNamed &&
          (OptionSpec.IsRequired || !IsNamed)) {
        Option ShortForm = OptionSpec;
        ShortForm.Names = splitList(OptionSpec.Names).front();
        Text += OptionSpec.IsRequired ? formatOption(ShortForm) + '\n'
                                      : '[' + formatOption(ShortForm) + "]\n";
      }
  return Text;
}

static std::string formatPage(const std::string &Program,
                              const std::string &FullName, const Command &Spec,
                              const std::vector<const Command *> &Subcommands) {
  std::string Text =
      fmt::format(".TH {0} 1 \"\" \"FIRE {1}\" \"FIRE manual\"\n.nh\n.ad l\n"
                  ".SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n{3}",
                  escapeRoff(getPageName(FullName)), FIRE_VERSION,
                  escapeRoff(Spec.Help), formatSynopsis(FullName, Spec));
  if (!Subcommands.empty())
    Text += ".SH COMMANDS\n";
  for (const Command *Subcommand : Subcommands)
    Text +=
        fmt::format(".TP\n.BR {} (1)\n{}.\n",
                    escapeRoff(getPageName(Program + ' ' + Subcommand->Name)),
                    escapeRoff(Subcommand->Help));
  if (!Spec.Options.empty())
    Text += ".SH OPTIONS\n";
  for (const Option &OptionSpec : Spec.Options) {
    Text += fmt::format(".TP\n{}\n{}.\n", formatOption(OptionSpec),
                        escapeRoff(OptionSpec.Help));
    if (std::string DefaultValue = formatDefaultValue(OptionSpec);
        !DefaultValue.empty())
      Text +=
          fmt::format("The default is \\fB{}\\fR.\n", escapeRoff(DefaultValue));
  }
  return Text + fmt::format(".SH EXAMPLE\n.EX\n{}\n.EE\n{}.SH SEE ALSO\n{}"
                            "The guides and the reference are in "
                            "\\fIshare/doc/fire\\fR of the installation.\n",
                            escapeRoff(Spec.Example), ExitStatusSection,
                            FullName == "fire" ? ".BR fire\\-rewrite (1).\n"
                                               : ".BR fire (1).\n");
}

void writeManPages(const Command &Program, const std::vector<Command> &Commands,
                   const fs::path &OutputDirectory) {
  fs::create_directories(OutputDirectory);
  auto WritePage = [&](const Command &Spec, const std::string &Name) {
    std::string FullName(trimWhitespace(Program.Name + ' ' + Name));
    writeFile(OutputDirectory / (getPageName(FullName) + ".1"),
              formatPage(Program.Name, FullName, Spec,
                         getSubcommands(Name, Commands)));
  };
  WritePage(Program, "");
  for (const Command &Subcommand : Commands)
    WritePage(Subcommand, Subcommand.Name);
}

} // namespace fire
