#include "build/GitCopy.h"

#include "inputs/InputRecord.h"
#include "mirror/SourceMirror.h"
#include "support/Hash.h"
#include "support/Process.h"
#include "support/SourceNames.h"
#include "support/Text.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace fire {
namespace {

constexpr const char *TemplateName = "git", *PrefixName = "git-prefix",
                     *SignatureName = "git-signature";

/// Other settings, and URLs with a password, can hold credentials.
constexpr const char *CopiedSettings =
    "^(core\\.(repositoryformatversion|filemode|abbrev|autocrlf|eol|symlinks|"
    "ignorecase)|extensions\\.(objectformat|refstorage)|user\\.(name|email)|"
    "(branch|remote|submodule)\\..*\\.(url|fetch|remote|merge|active))$";

std::string queryGit(const fs::path &Directory,
                     std::vector<std::string> Arguments,
                     std::string Input = "") {
  Arguments.insert(Arguments.begin(), {"env", "git", "--no-optional-locks",
                                       "-c", "core.fsmonitor=false"});
  return runProcess(
             {Arguments, Directory, GitLocationVariables, {}, std::move(Input)})
      .Output;
}

std::vector<std::string> splitAtNuls(const std::string &Text) {
  std::vector<std::string> Fields = Text | std::views::split('\0') |
                                    std::ranges::to<std::vector<std::string>>();
  std::erase(Fields, "");
  return Fields;
}

struct Repository {
  fs::path TopDirectory, GitDirectory, CommonDirectory;
};

std::optional<Repository> findRepository(const fs::path &Directory) {
  for (fs::path Ancestor = Directory; !fs::exists(Ancestor / ".git");
       Ancestor = Ancestor.parent_path())
    if (Ancestor == Ancestor.root_path())
      return {};
  std::vector<std::string> Lines =
      splitList(queryGit(Directory, {"rev-parse", "--show-toplevel",
                                     "--absolute-git-dir", "--git-common-dir"}),
                '\n');
  if (Lines.size() != 3)
    return {};
  return Repository{Lines[0], Lines[1],
                    fs::weakly_canonical(Directory / Lines[2])};
}

/// The files that a copy of \p Source needs, by their path in the copy.
std::map<fs::path, fs::path> listStateFiles(const Repository &Source) {
  std::map<fs::path, fs::path> Files;
  for (const fs::path &Directory :
       {Source.CommonDirectory, Source.GitDirectory})
    for (const fs::path &Entry : fs::directory_iterator(Directory)) {
      std::string Name = Entry.filename();
      if (Name == "refs" || Name == "reftable" || Name == "info") {
        for (const fs::directory_entry &File :
             fs::recursive_directory_iterator(Entry))
          if (File.is_regular_file() && File.path().extension() != ".lock")
            Files[File.path().lexically_relative(Directory)] = File;
      } else if (Name == "HEAD" || Name == "index" || Name == "packed-refs" ||
                 Name == "shallow" || Name.starts_with("sharedindex.")) {
        Files[Name] = Entry;
      }
    }
  return Files;
}

std::string formatSettings(const Repository &Source) {
  std::string Text;
  for (const std::string &Setting : splitAtNuls(
           queryGit(Source.TopDirectory, {"config", "--local", "-z",
                                          "--get-regexp", CopiedSettings}))) {
    std::string Key = Setting.substr(0, Setting.find('\n'));
    std::string Value =
        Key == Setting ? "true" : Setting.substr(Key.size() + 1);
    if (size_t HostOffset = Value.find("://"), AtOffset = Value.find('@');
        Value.starts_with("http") && HostOffset < AtOffset &&
        AtOffset != Value.npos)
      Value.erase(HostOffset + 3, AtOffset - HostOffset - 2);
    size_t FirstDot = Key.find('.'), LastDot = Key.rfind('.');
    Text += fmt::format(
        "[{}{}]\n{} = {:?}\n", Key.substr(0, FirstDot),
        FirstDot == LastDot
            ? ""
            : fmt::format(" {:?}",
                          Key.substr(FirstDot + 1, LastDot - FirstDot - 1)),
        Key.substr(LastDot + 1), Value);
  }
  return Text;
}

/// Copies \p Source and its submodules to \p WorkTree. Only the files below
/// \p Prefix will exist there. Appends to the digests of the references and the
/// index.
void copyRepository(const Repository &Source, const std::string &Prefix,
                    const fs::path &WorkTree, std::string &References,
                    std::string &Index) {
  fs::path GitDirectory = WorkTree / ".git";
  for (const char *Name : {"objects/info", "refs", "info", "hooks"})
    fs::create_directories(GitDirectory / Name);
  for (const auto &[Name, File] : listStateFiles(Source)) {
    fs::create_directories((GitDirectory / Name).parent_path());
    writeFile(GitDirectory / Name, readOptionalFile(File));
  }
  writeFile(GitDirectory / "objects/info/alternates",
            (Source.CommonDirectory / "objects\n").native());
  writeFile(GitDirectory / "info/exclude",
            fmt::format("{}\n{}\n",
                        readOptionalFile(GitDirectory / "info/exclude"),
                        MirrorMetadataDirectory));
  std::string Settings = formatSettings(Source);
  writeFile(GitDirectory / "config", Settings);
  References += Settings + readOptionalFile(GitDirectory / "HEAD") +
                queryGit(Source.TopDirectory,
                         {"show-ref", "--head", "--heads", "--tags"});

  std::string Entries = queryGit(Source.TopDirectory, {"ls-files", "-zs"}),
              Modifications =
                  queryGit(Source.TopDirectory, {"ls-files", "-zm"});
  Index += Entries + Modifications;
  std::set<std::string> ModifiedFiles(std::from_range,
                                      splitAtNuls(Modifications));
  std::string AssumedFiles;
  for (const std::string &Entry : splitAtNuls(Entries)) {
    std::string Name = Entry.substr(Entry.find('\t') + 1);
    // These are absent from the mirror, or rewritten in it.
    if (!ModifiedFiles.contains(Name) &&
        (!Name.starts_with(Prefix) || isSourceOrHeader(Name)))
      AssumedFiles += Name + '\0';
    if (Entry.starts_with("160000") && Name.starts_with(Prefix) &&
        fs::exists(Source.TopDirectory / Name / ".git"))
      if (auto Submodule = findRepository(Source.TopDirectory / Name))
        copyRepository(*Submodule, "", WorkTree / Name, References, Index);
  }
  queryGit(
      WorkTree,
      {"--git-dir=.git", "update-index", "--assume-unchanged", "-z", "--stdin"},
      AssumedFiles);
}

std::string computeSignature(const Repository &Source,
                             const fs::path &SnapshotDirectory) {
  std::string Text = std::to_string(computeMirrorVersion(SnapshotDirectory));
  std::error_code IgnoredError;
  for (const auto &[Name, File] : listStateFiles(Source))
    Text += fmt::format(
        " {} {}", File.native(),
        fs::last_write_time(File, IgnoredError).time_since_epoch().count());
  return std::to_string(computeStableHash(Text));
}

} // namespace

void snapshotRepository(const fs::path &Root,
                        const fs::path &SnapshotDirectory) {
  fs::path Metadata = SnapshotDirectory / MirrorMetadataDirectory;
  std::optional<Repository> Source = findRepository(Root);
  std::string Signature =
      Source ? computeSignature(*Source, SnapshotDirectory) : "none";
  if (readOptionalFile(Metadata / SignatureName) == Signature)
    return;
  for (const char *Name : {SignatureName, TemplateName, PrefixName,
                           GitReferencesName, GitIndexName})
    fs::remove_all(Metadata / Name);
  // A directory in which nothing is tracked is not part of the repository.
  if (Source &&
      (Source->TopDirectory == Root || !queryGit(Root, {"ls-files"}).empty())) {
    std::string Prefix =
        Source->TopDirectory == Root
            ? ""
            : Root.lexically_relative(Source->TopDirectory).native();
    std::string References, Index;
    copyRepository(*Source, Prefix.empty() ? "" : Prefix + '/',
                   Metadata / TemplateName, References, Index);
    writeFile(Metadata / PrefixName, Prefix);
    writeFile(Metadata / GitReferencesName,
              std::to_string(computeStableHash(References)));
    writeFile(Metadata / GitIndexName,
              std::to_string(computeStableHash(Index)));
  }
  writeFile(Metadata / SignatureName, Signature);
}

fs::path getRepositoryPrefix(const fs::path &SnapshotDirectory) {
  return readOptionalFile(SnapshotDirectory / MirrorMetadataDirectory /
                          PrefixName);
}

std::string getRepositoryVersion(const fs::path &SnapshotDirectory) {
  fs::path Metadata = SnapshotDirectory / MirrorMetadataDirectory;
  return readOptionalFile(Metadata / GitReferencesName) +
         readOptionalFile(Metadata / GitIndexName);
}

void installRepository(const fs::path &SnapshotDirectory,
                       const fs::path &MirrorDirectory, bool RefreshesIndex) {
  fs::path TopDirectory = MirrorDirectory,
           Prefix = getRepositoryPrefix(SnapshotDirectory);
  for (auto Depth = std::ranges::distance(Prefix); Depth > 0; --Depth)
    TopDirectory = TopDirectory.parent_path();
  fs::remove_all(TopDirectory / ".git");
  fs::path Template =
      SnapshotDirectory / MirrorMetadataDirectory / TemplateName;
  if (!fs::exists(Template))
    return;
  fs::copy(Template, TopDirectory,
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  if (RefreshesIndex)
    queryGit(TopDirectory,
             {"--git-dir=.git", "update-index", "-q", "--refresh"});
}

} // namespace fire
