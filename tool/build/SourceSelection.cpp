#include "build/SourceSelection.h"

#include "build/FileRoles.h"
#include "mirror/SourceMirror.h"
#include "support/Error.h"
#include "support/Glob.h"
#include "support/Text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace fire {

/// Returns \p Glob as a pattern for paths relative to \p Root.
static std::string normalizeGlob(fs::path Glob, const fs::path &Root) {
  if (Glob.is_absolute())
    Glob = fs::weakly_canonical(Glob).lexically_relative(Root);
  std::string Text = Glob.lexically_normal();
  if (Text.ends_with('/'))
    Text.pop_back();
  return Text;
}

SourceSelection selectFiles(const SelectionRequest &Request,
                            const std::set<std::string> &CompiledFiles) {
  std::map<std::string, FileRole> Roles =
      classifyFiles(Request.SourceDirectory, CompiledFiles, Request.Targets);
  fs::path Root = getOriginDirectory(Request.SourceDirectory);
  std::set<std::string> SelectedFiles, MatchedFiles;
  for (const std::string &RawGlob :
       Request.Globs.empty() ? std::vector<std::string>{"."} : Request.Globs) {
    std::string Glob = normalizeGlob(RawGlob, Root);
    // Select the first role that has matches. If the glob matches no production
    // code, as in a project with only test.c or a glob for a test directory,
    // the user intends the other files.
    std::map<FileRole, std::vector<std::string>> MatchesByRole;
    for (const auto &[File, Role] : Roles)
      if (matchesPath(Glob, File))
        MatchesByRole[Role].push_back(*MatchedFiles.insert(File).first);
    if (!MatchesByRole.empty())
      SelectedFiles.insert_range(MatchesByRole.begin()->second);
    else if (Request.Globs.empty())
      throwError("the build compiles no C or C++ file below {}", Root.string());
    else
      throwError(
          "--files '{}' matches no file that the build compiles{}", RawGlob,
          formatSuggestion(Glob, {CompiledFiles.begin(), CompiledFiles.end()}));
  }
  std::map<std::string, uint64_t> Counts;
  for (const auto &[File, Role] : Roles)
    if (!SelectedFiles.contains(File))
      ++Counts[!MatchedFiles.contains(File) ? "--files"
               : Role == FileRole::Test     ? "test code"
                                            : "third-party code"];
  for (const std::string &RawGlob : Request.ExcludeGlobs) {
    std::string Glob = normalizeGlob(RawGlob, Root);
    auto IsMatch = [&](const std::string &File) {
      return matchesPath(Glob, File);
    };
    if (size_t Count = std::erase_if(SelectedFiles, IsMatch))
      Counts["--exclude"] += Count;
    else if (std::ranges::none_of(
                 std::views::keys(getOriginalHashes(Request.SourceDirectory)),
                 IsMatch))
      throwError(
          "--exclude '{}' matches no file of the project{}", RawGlob,
          formatSuggestion(Glob, {CompiledFiles.begin(), CompiledFiles.end()}));
  }
  SourceSelection Selection{std::move(SelectedFiles)};
  for (const auto &[Filter, Count] : Counts)
    Selection.Filters.push_back({Filter, Count, "file"});
  return Selection;
}

std::string describeExcludedFiles(const std::set<std::string> &CompiledFiles,
                                  const std::set<std::string> &SelectedFiles) {
  std::set<std::string> Directories, Files;
  for (const std::string &File : CompiledFiles) {
    if (SelectedFiles.contains(File))
      continue;
    size_t SlashOffset = File.find('/');
    for (; SlashOffset != File.npos;
         SlashOffset = File.find('/', SlashOffset + 1)) {
      std::string Directory = File.substr(0, SlashOffset + 1);
      if (auto It = SelectedFiles.lower_bound(Directory);
          It == SelectedFiles.end() || !It->starts_with(Directory))
        break;
    }
    if (SlashOffset == File.npos)
      Files.insert(File);
    else
      Directories.insert(File.substr(0, SlashOffset + 1));
  }
  std::vector<std::string> Names(Directories.begin(), Directories.end());
  Names.insert(Names.end(), Files.begin(), Files.end());
  // The complete log message must fit on one terminal line.
  constexpr size_t MaxWidth = 34;
  std::string Text;
  size_t ShownCount = 0;
  while (
      ShownCount < Names.size() &&
      (!ShownCount || Text.size() + Names[ShownCount].size() + 2 <= MaxWidth)) {
    Text += (ShownCount ? ", " : "") + Names[ShownCount];
    ++ShownCount;
  }
  if (ShownCount < Names.size())
    Text += fmt::format(" and {} more", Names.size() - ShownCount);
  return Text;
}

} // namespace fire
