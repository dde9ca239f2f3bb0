// fire-rewrite: copies a source tree, and instruments the copy or writes one
// mutant into it.
#include "faults/Catalogue.h"
#include "faults/Target.h"
#include "faults/Variant.h"
#include "options/Command.h"
#include "rewrite/emit/Render.h"
#include "rewrite/frontend/Commands.h"
#include "rewrite/frontend/Units.h"
#include "rewrite/merge/Merge.h"
#include "support/Text.h"

#include <algorithm>
#include <thread>

namespace fire {
namespace {

struct RewriteSettings {
  std::string Root = ".", OutputDirectory, Database, FaultFile, MutantId,
              DropFile, ErrorFile;
  std::vector<std::string> Units, Flags;
  ParseOptions ParserOptions;
  SelectOptions SelectionOptions;
  bool IsListOnly = false;
  unsigned JobCount = std::thread::hardware_concurrency();
};

void resolveSettings(RewriteSettings &Settings) {
  if (!fs::is_directory(Settings.Root))
    throwError("--root {}: no such directory", Settings.Root);
  if (Settings.Database.empty() && Settings.Units.empty())
    throwError(
        "nothing to rewrite: pass -p BUILD_DIR, or files followed by -- and "
        "their flags");
  ParseOptions &ParserOptions = Settings.ParserOptions;
  ParserOptions.Root = fs::canonical(Settings.Root);
  Settings.SelectionOptions.Request.Root =
      getOriginDirectory(ParserOptions.Root);
  ParserOptions.OutputDirectory =
      fs::weakly_canonical(fs::absolute(Settings.OutputDirectory) / ".")
          .lexically_normal() /
      "";
  ParserOptions.OutputDirectory = ParserOptions.OutputDirectory.parent_path();
  if (isWithinDirectory(ParserOptions.Root, ParserOptions.OutputDirectory))
    throwError("--out {} would contain the source directory; specify another "
               "directory",
               Settings.OutputDirectory);
  // Files that CMake generates in a build directory are not project sources.
  if (fs::path BuildDirectory = fs::weakly_canonical(Settings.Database);
      !Settings.Database.empty() &&
      fs::exists(BuildDirectory / "CMakeCache.txt") &&
      !isWithinDirectory(ParserOptions.Root, BuildDirectory) &&
      !isWithinDirectory(ParserOptions.OutputDirectory, BuildDirectory))
    ParserOptions.BuildDirectory = BuildDirectory;
  ParserOptions.ReplacedFiles = getReplacedFiles(ParserOptions.OutputDirectory);
  Settings.SelectionOptions.Request.File = Settings.FaultFile;
  if (!Settings.DropFile.empty())
    for (std::string &Id : splitList(readFile(Settings.DropFile), '\n'))
      Settings.SelectionOptions.DroppedIds.insert(std::move(Id));
}

void checkGlobs(const ParseOptions &ParserOptions,
                const ProgramAnalysis &Program) {
  std::vector<std::string> Names;
  Names.reserve(Program.Files.size());
  for (const auto &[Name, File] : Program.Files)
    Names.push_back(Name);
  for (const std::string &Glob : ParserOptions.IncludeGlobs)
    if (std::ranges::none_of(Names, [&](const std::string &Name) {
          return matchesFile(Glob, Name);
        }))
      throwError("--files '{}' matches no file that the build compiles{}", Glob,
                 formatSuggestion(Glob, Names));
}

FileReplacements createVariant(const std::string &Id,
                               const RewriteSettings &Settings,
                               SiteList &Sites) {
  std::vector<std::string> Ids;
  for (const Site &CurrentSite : Sites.Sites)
    if (CurrentSite.Kind == SiteKind::Code)
      Ids.push_back(CurrentSite.Id);
  if (!std::ranges::count(Ids, Id))
    throwError("no mutant has the id '{}'{}", Id, formatSuggestion(Id, Ids));
  std::erase_if(Sites.Sites,
                [&](const Site &CurrentSite) { return CurrentSite.Id != Id; });
  return computeVariantFiles(Sites.Sites.front(), Settings.ParserOptions.Root);
}

std::string formatIdList(const SiteSelection &Selection) {
  std::string Ids;
  for (const Site &CurrentSite : Selection.OutputList.Sites)
    if (CurrentSite.IsSwitchable)
      Ids += CurrentSite.Id + '\n';
  for (const FaultEntry &Entry : Selection.Faults)
    if (Entry.Id != Entry.SiteId)
      Ids += Entry.Id + '\n';
  return Ids;
}

/// Adds the units that got no sites to the skipped regions of \p Program, and
/// warns of parse errors. Throws if no unit was parsed.
void reportOmissions(ParsedUnits &Units, ProgramAnalysis &Program) {
  auto PrintWarning = [](const std::string &Message) {
    fmt::print(stderr, "fire-rewrite: warning: {}\n",
               escapeUnprintable(Message));
  };
  for (const auto &[Compiler, Cause] : Units.UnknownCompilers)
    PrintWarning(fmt::format(
        "cannot query the compiler '{}', so Clang's defaults apply: {}",
        Compiler, Cause));
  std::vector<SkippedRegion> &Skips = Program.Sites.SkippedRegions;
  Skips.append_range(std::set(std::from_range, Units.Failures));
  for (const SkippedRegion &Skip : Skips)
    if (Skip.IsUnparsed)
      PrintWarning(Skip.File + ' ' + Skip.Reason);
  for (const auto &[File, Target] : Units.ForeignTargets)
    if (!Program.Files.contains(File))
      Skips.push_back(
          {File, 1, 1, "", "it is compiled only for the target " + Target});
  Program.HasForeignUnits = !Units.ForeignTargets.empty();
  if (Units.ParsedCount)
    return;
  if (Units.Failures.empty())
    throwError(
        "each unit is compiled for another target, such as {}; FIRE needs a "
        "build whose tests run on this machine",
        Units.ForeignTargets.begin()->second);
  SkippedRegion FirstFailure = std::ranges::min(Units.Failures);
  throw Error(fmt::format("no file could be parsed; {} {}", FirstFailure.File,
                          FirstFailure.Reason),
              ExitCode::BadTarget);
}

ExitCode rewriteTree(RewriteSettings &Settings) {
  resolveSettings(Settings);
  const fs::path &OutputDirectory = Settings.ParserOptions.OutputDirectory;
  RuleSet Rules = readRules(Settings.SelectionOptions.Request);
  configureParsing(Settings.SelectionOptions, Rules, Settings.ParserOptions);
  fs::path CacheFile = OutputDirectory / MirrorMetadataDirectory / "units",
           IdListPath = OutputDirectory / MirrorMetadataDirectory / "ids";
  ToolchainCache Toolchains(OutputDirectory / MirrorMetadataDirectory /
                            ToolchainCacheName);
  ParsedUnits Units =
      parseUnits(Settings.Database.empty()
                     ? createCommands(Settings.Units, Settings.Flags,
                                      Settings.ParserOptions)
                     : readDatabase(Settings.Database, Settings.Units,
                                    Settings.ParserOptions),
                 Settings.ParserOptions, CacheFile, Toolchains,
                 std::max(Settings.JobCount, 1U));
  ProgramAnalysis Program =
      mergeAnalyses(std::move(Units.Analyses), Settings.ParserOptions.Root);
  reportOmissions(Units, Program);
  checkGlobs(Settings.ParserOptions, Program);
  SiteSelection Selection =
      selectSites(Program, Settings.SelectionOptions, Rules);
  if (Selection.OutputList.Sites.empty() && Settings.DropFile.empty())
    throwError("no sites: the files below {} have nothing to instrument",
               Settings.ParserOptions.Root.string());

  if (Settings.IsListOnly) {
    claimDirectory(OutputDirectory);
  } else if (!Settings.MutantId.empty()) {
    mirrorTree(
        Settings.ParserOptions.Root, OutputDirectory,
        createVariant(Settings.MutantId, Settings, Selection.OutputList));
    Selection.Faults.clear();
  } else {
    mirrorTree(Settings.ParserOptions.Root, OutputDirectory,
               renderFiles(Program, Selection, IdListPath));
    writeFile(IdListPath, formatIdList(Selection));
  }
  writeFile(OutputDirectory / SiteListName,
            formatSiteList(Selection.OutputList, Selection.Faults));
  if (!Units.PackedCache.empty())
    writeFile(CacheFile, Units.PackedCache);
  Toolchains.saveCache();
  fmt::print(stderr, "fire-rewrite: {} sites, {} skipped; see {}\n",
             Selection.OutputList.Sites.size(),
             Selection.OutputList.SkippedRegions.size(),
             escapeUnprintable(
                 (fs::path(Settings.OutputDirectory) / SiteListName).string()));
  return ExitCode::Success;
}

ExitCode rewriteAndSaveError(RewriteSettings &Settings) try {
  return rewriteTree(Settings);
} catch (const Error &Failure) {
  if (!Settings.ErrorFile.empty())
    writeFile(Settings.ErrorFile, Failure.what());
  throw;
}

} // namespace
} // namespace fire

int main(int Argc, char **Argv) {
  using namespace fire;
  RewriteSettings Settings;
  char **Separator = std::find(Argv, Argv + Argc, std::string_view("--"));
  Settings.Flags.assign(std::min(Separator + 1, Argv + Argc), Argv + Argc);
  Command RewriteCommand{
      "fire-rewrite",
      "Copy a source tree and instrument the copy. Compiler flags follow --",
      "fire-rewrite --root . --out /tmp/tree main.c -- -std=gnu11",
      {{"--root", &Settings.Root, "The source directory"},
       {"--out", &Settings.OutputDirectory, "The output directory for the copy",
        true},
       {"-p", &Settings.Database,
        "A build directory with compile_commands.json, or that file"},
       {"--faults", &Settings.FaultFile,
        "Instrument the sites of this fault file"},
       Option{"--models", &Settings.SelectionOptions.Request.Models,
              "Instrument for these models and groups"}
           .setChoiceProvider(getModelNames),
       {"--mutant", &Settings.MutantId,
        "Write the plain variant of this mutant instead"},
       {"--files", &Settings.ParserOptions.IncludeGlobs,
        "Create sites only in files that match this glob"},
       {"--exclude", &Settings.ParserOptions.ExcludeGlobs,
        "Create no sites in files that match this glob"},
       {"--campaign", &Settings.SelectionOptions.IsCampaign,
        "Instrument only what `fire run` would use"},
       {"--drop", &Settings.DropFile,
        "Exclude the sites whose ids are in this file"},
       {"--error-file", &Settings.ErrorFile,
        "Also write the message of an error to this file"},
       {"--list", &Settings.IsListOnly, "Write only the site list"},
       {"--seed", &Settings.SelectionOptions.Request.Seed,
        "The seed of random models and triggers"},
       {"-j,--jobs", &Settings.JobCount,
        "The number of units to parse in parallel"},
       {"FILE", &Settings.Units,
        "The units to parse; with -p, all by default"}},
      [&] { return rewriteAndSaveError(Settings); }};
  return runCommandLine(RewriteCommand, {}, static_cast<int>(Separator - Argv),
                        Argv);
}
