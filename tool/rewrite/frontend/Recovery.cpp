// A second attempt with Clang's own macros supplies the functions that had
// errors in the first, or the whole unit if an error was not confined to a
// function. Branches that the real compiler skips get no sites, as no test
// could reach them.
#include "rewrite/frontend/Recovery.h"

#include <algorithm>
#include <ranges>

namespace fire {

static auto getFileAnalyses(const UnitAnalysis &Analysis,
                            const std::string &File) {
  return Analysis.Analyses |
         std::views::filter([&](const FileAnalysis &Inclusion) {
           return Inclusion.File == File;
         });
}

/// Whether the real compiler skips \p Offset in each inclusion of \p File.
static bool isInactive(const UnitAnalysis &PrimaryAnalysis,
                       const std::string &File, unsigned Offset) {
  return std::ranges::all_of(getFileAnalyses(PrimaryAnalysis, File),
                             [&](const FileAnalysis &Inclusion) {
                               return Inclusion.isInactive(Offset);
                             });
}

static bool containsFunction(const UnitAnalysis &Analysis,
                             const std::string &File, unsigned Begin) {
  return std::ranges::any_of(
      getFileAnalyses(Analysis, File), [&](const FileAnalysis &Inclusion) {
        return std::ranges::contains(
            Inclusion.Functions, Begin,
            [](const FunctionInfo &Function) { return Function.Extent.Begin; });
      });
}

/// Removes from \p Fallback the code that the real compiler skips, and the
/// functions that \p PrimaryAnalysis contains.
static void removeRedundantCode(const UnitAnalysis &PrimaryAnalysis,
                                UnitAnalysis &Fallback) {
  for (FileAnalysis &Inclusion : Fallback.Analyses) {
    const std::string &File = Inclusion.File;
    std::erase_if(Inclusion.Functions, [&](const FunctionInfo &Function) {
      return isInactive(PrimaryAnalysis, File, Function.Extent.Begin) ||
             containsFunction(PrimaryAnalysis, File, Function.Extent.Begin);
    });
    for (FunctionInfo &Function : Inclusion.Functions)
      std::erase_if(
          Function.Occurrences, [&](const SiteOccurrence &Occurrence) {
            return isInactive(PrimaryAnalysis, File, Occurrence.Extent.Begin);
          });
  }
}

/// Records \p Error in the first analysis of its file.
static void addSkip(UnitAnalysis &Analysis, SkippedRegion Error) {
  auto It =
      std::ranges::find(Analysis.Analyses, Error.File, &FileAnalysis::File);
  if (It != Analysis.Analyses.end())
    It->Skips.push_back(std::move(Error));
}

UnitAnalysis
parseWithRecovery(const std::function<ParseResult(const ParseAttempt &)> &Parse,
                  const ParseOptions &Options) {
  ParseResult FirstResult = Parse({});
  UnitAnalysis &PrimaryAnalysis = FirstResult.Analysis;
  bool IsUsable = PrimaryAnalysis.ParseError.empty();
  if (FirstResult.IsFatal || (IsUsable && FirstResult.FunctionErrors.empty()))
    return std::move(PrimaryAnalysis);

  ParseResult SecondResult = Parse({.UsesCompilerMacros = false});
  UnitAnalysis &Fallback = SecondResult.Analysis;
  if (Fallback.ParseError.empty()) {
    removeRedundantCode(PrimaryAnalysis, Fallback);
    if (IsUsable) {
      for (FileAnalysis &Inclusion : Fallback.Analyses) {
        Inclusion.Skips.clear();
        Inclusion.InliningAttributes.clear();
      }
      PrimaryAnalysis.Analyses.append_range(
          std::views::as_rvalue(Fallback.Analyses));
    } else {
      PrimaryAnalysis = {std::move(Fallback.Analyses),
                         std::move(PrimaryAnalysis.Inputs), "",
                         std::move(Fallback.MarkerErrors)};
    }
    PrimaryAnalysis.Inputs.append_range(Fallback.Inputs);
    // A function that Clang parses with its own macros lacks only the branches
    // that are specific to the real compiler.
    for (SkippedRegion &Error : FirstResult.FunctionErrors)
      Error.IsUnparsed = false;
    FirstResult.FunctionErrors.append_range(SecondResult.FunctionErrors);
  }
  // The last error of a function takes precedence.
  std::map<std::tuple<std::string, unsigned, unsigned>, SkippedRegion> Errors;
  for (const SkippedRegion &Error : FirstResult.FunctionErrors)
    Errors[{Error.File, Error.Line, Error.Column}] = Error;
  for (SkippedRegion &Error : std::views::values(Errors))
    if (Options.isFileSelected(Error.File))
      addSkip(PrimaryAnalysis, std::move(Error));
  return std::move(PrimaryAnalysis);
}

} // namespace fire
