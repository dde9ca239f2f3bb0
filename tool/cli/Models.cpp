// fire models: the catalogue, from the descriptions in the code.
#include "faults/Calls.h"
#include "faults/Catalogue.h"
#include "options/Command.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace fire {
namespace {

struct Table {
  const char *Title;
  std::vector<std::vector<std::string>> Rows; ///< Row 0 is the header.
};

Table buildMutantTable() {
  Table Result{"Mutants", {{"Name", "Groups", "Change"}}};
  for (const MutantInfo &Mutant : getMutants())
    Result.Rows.push_back({Mutant.Name,
                           fmt::format("{}", fmt::join(Mutant.Groups, ", ")),
                           Mutant.Help});
  return Result;
}

Table buildModelTable() {
  Table Result{"Fault models", {{"Name", "Fits", "Effect"}}};
  for (const FireModel *Model : getFaultModels()) {
    std::string Effect = Model->Help;
    for (const FireParameter &Parameter : Model->Parameters)
      if (Parameter.Name)
        Effect += fmt::format(
            " `{}`: {}{}.", Parameter.Name,
            Parameter.Choices
                ? fmt::format("{}; ",
                              fmt::join(splitList(Parameter.Choices), ", "))
                : "",
            Parameter.Default
                ? fmt::format("`{}` by default", Parameter.Default)
                : "required");
    Result.Rows.push_back(
        {Model->Name, describeKinds(Model->SupportedKinds), Effect});
  }
  return Result;
}

std::string describeFailure(const CallInfo &Call) {
  if (Call.ErrorConvention == CallInfo::ErrorReporting::Throws)
    return "Throws `std::bad_alloc`, or gives null.";
  return fmt::format(
      "Returns {} {}.{}",
      Call.ErrorConvention == CallInfo::ErrorReporting::ReturnsErrorNumber
          ? "the error:"
          : fmt::format("{} with", Call.FailureResult),
      fmt::join(Call.Errors, ", "),
      Call.CountArgument == CallInfo::NoArgument ? "" : " Can be `short`.");
}

Table buildCallTable() {
  Table Result{"Calls", {{"Names", "Group", "Failure"}}};
  for (const CallInfo &Call : getBuiltInCalls()) {
    std::vector<std::string> &LastRow = Result.Rows.back();
    if (LastRow[1] == Call.Group && LastRow[2] == describeFailure(Call))
      LastRow[0] += ", " + Call.Name;
    else
      Result.Rows.push_back({Call.Name, Call.Group, describeFailure(Call)});
  }
  return Result;
}

void printText(const Table &Section) {
  fmt::print("{}\n", Section.Title);
  for (size_t I = 1; I < Section.Rows.size(); ++I) {
    const std::vector<std::string> &Row = Section.Rows[I];
    std::string Line = fmt::format("  {}{}\n     ", Row[0],
                                   Row[1].empty() ? "" : " (" + Row[1] + ")");
    for (const std::string &Word : splitList(Row[2], ' '))
      Line += (Line.size() - Line.rfind('\n') + Word.size() > 80 ? "\n      "
                                                                 : " ") +
              Word;
    fmt::print("{}\n", Line);
  }
}

void printMarkdown(const Table &Section) {
  fmt::print("## {}\n\n", Section.Title);
  for (const std::vector<std::string> &Row : Section.Rows) {
    for (const std::string &Cell : Row) {
      fmt::print("| ");
      for (char C : Cell)
        fmt::print("{}{}", C == '|' ? "\\" : "", C);
      fmt::print(" ");
    }
    fmt::print("|\n{}", &Row == &Section.Rows.front() ? "|---|---|---|\n" : "");
  }
}

bool Markdown = false;

ExitCode printModels() {
  if (Markdown)
    fmt::print(
        "# Catalogue\n\nThe output of `fire models --markdown`. `--models`"
        " and `model:` take a name or a group.\n\n");
  const char *Separator = "";
  for (const Table &Section :
       {buildMutantTable(), buildModelTable(), buildCallTable()}) {
    fmt::print("{}", std::exchange(Separator, "\n"));
    (Markdown ? printMarkdown : printText)(Section);
  }
  return ExitCode::Success;
}

const Registration<Command> ModelsCommand(
    {"models",
     "List the mutants, the fault models and the calls that can fail",
     "fire models",
     {{"--markdown", &Markdown, "Print the reference page"}},
     printModels});

} // namespace
} // namespace fire
