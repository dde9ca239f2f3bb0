#include "mirror/TreeScan.h"

#include "mirror/SourceMirror.h"
#include "support/Error.h"
#include "support/Text.h"

#include <algorithm>

#include <fcntl.h>
#include <unistd.h>

namespace fire {

static bool isOneOf(const fs::path &Name,
                    std::initializer_list<std::string_view> Names) {
  return std::ranges::find(Names, Name.native()) != Names.end();
}

bool isBuildArtifact(const fs::path &File) {
  char Header[8] = {};
  FileDescriptor Input(open(File.c_str(), O_RDONLY | O_CLOEXEC));
  if (read(Input.get(), Header, sizeof Header - 1) < 0)
    return false;
  for (const char *Magic : {"\177ELF", "!<arch>", "!<thin>", "BC\xC0\xDE"})
    if (std::string_view(Header).starts_with(Magic))
      return true;
  return isOneOf(File.extension(), {".o", ".lo", ".la", ".gch", ".pch"});
}

void resetModificationTime(const fs::path &File) {
  // Ninja treats a modification time of 0 as a missing file.
  timespec Times[] = {{0, UTIME_OMIT}, {1, 0}};
  utimensat(AT_FDCWD, File.c_str(), Times, 0);
}

bool isBuildScript(const fs::path &Name) {
  return isOneOf(Name.filename(), {"Makefile", "makefile", "GNUmakefile",
                                   "config.status", "config.mak"}) ||
         isOneOf(Name.extension(),
                 {".mk", ".make", ".ninja", ".la", ".d", ".Po", ".Plo"});
}

std::string relocatePaths(std::string_view Text,
                          const std::string &OldDirectory,
                          const std::string &NewDirectory) {
  auto IsNameCharacter = [](unsigned char C) {
    return std::isalnum(C) || C > 127 || C == '.' || C == '_' || C == '-';
  };
  // An option such as -I or -isystem may directly precede the path; another
  // path may not.
  auto IsPathStart = [&](size_t Offset) {
    size_t TokenStart = Offset;
    while (TokenStart > 0 && IsNameCharacter(Text[TokenStart - 1]))
      --TokenStart;
    if (TokenStart > 0 &&
        std::string_view("/)}").find(Text[TokenStart - 1]) != Text.npos)
      return false;
    return TokenStart == Offset || Text[TokenStart] == '-';
  };
  std::string Result;
  size_t CopiedEnd = 0;
  for (size_t Offset = 0;
       (Offset = Text.find(OldDirectory, Offset)) != Text.npos;) {
    size_t End = Offset + OldDirectory.size();
    bool IsRelocated = NewDirectory.size() > OldDirectory.size() &&
                       Text.substr(Offset).starts_with(NewDirectory);
    if (!IsRelocated && IsPathStart(Offset) &&
        (End == Text.size() || !IsNameCharacter(Text[End]))) {
      Result.append(Text.substr(CopiedEnd, Offset - CopiedEnd))
          .append(NewDirectory);
      CopiedEnd = End;
    }
    Offset = End;
  }
  return Result.append(Text.substr(CopiedEnd));
}

namespace {

class TreeScanner {
public:
  explicit TreeScanner(fs::path Root) : Root(std::move(Root)) {}

  /// \p CanonicalPath is \p Directory with symlinks resolved.
  void scanDirectory(const fs::path &Directory, const fs::path &CanonicalPath,
                     bool SourcesOnly) {
    auto HasEntry = [&](const char *Name) {
      return access((CanonicalPath / Name).c_str(), F_OK) == 0;
    };
    // Mirror only the generated sources from the user's build directory.
    if (!Directory.empty() && !HasEntry("CMakeLists.txt") &&
        (HasEntry("CMakeCache.txt") || HasEntry("meson-private")))
      SourcesOnly = true;
    bool IsConfigured = HasEntry("CMakeFiles");
    AncestorDirectories.push_back(CanonicalPath);
    for (const fs::path &Path : fs::directory_iterator(CanonicalPath)) {
      fs::path Name = Path.filename();
      if (isOneOf(Name, {MirrorMetadataDirectory, ".git", ".hg", ".svn",
                         "CMakeFiles", "CMakeCache.txt", "meson-private"}) ||
          (IsConfigured &&
           isOneOf(Name, {"cmake_install.cmake", "CTestTestfile.cmake"})))
        continue;
      addEntry(Directory / Name, Path, SourcesOnly);
    }
    AncestorDirectories.pop_back();
  }

  std::map<std::string, TreeEntry> Entries;

private:
  void addEntry(const fs::path &Name, fs::path CanonicalPath,
                bool SourcesOnly) {
    TreeEntry Entry;
    if (lstat(CanonicalPath.c_str(), &Entry.Status) != 0)
      return;
    if (S_ISLNK(Entry.Status.st_mode)) {
      fs::path LinkText = fs::read_symlink(CanonicalPath);
      std::error_code ResolveError;
      CanonicalPath = fs::weakly_canonical(
          CanonicalPath.parent_path() / LinkText, ResolveError);
      Entry.LinkTarget = getLinkTarget(Name, LinkText, CanonicalPath);
      if (!Entry.LinkTarget.empty()) {
        Entries[Name] = Entry;
        return;
      }
      stat(CanonicalPath.c_str(), &Entry.Status);
    }
    bool IsDirectory = S_ISDIR(Entry.Status.st_mode);
    if (IsDirectory ? access((CanonicalPath / MirrorMetadataDirectory).c_str(),
                             F_OK) == 0
                    : !S_ISREG(Entry.Status.st_mode) ||
                          (SourcesOnly && !isSourceOrHeader(Name)))
      return;
    if (access(CanonicalPath.c_str(), IsDirectory ? R_OK | X_OK : R_OK) != 0) {
      fmt::print(stderr, "warning: cannot read {}; omitting it from the copy\n",
                 escapeUnprintable(CanonicalPath.native()));
      return;
    }
    Entries[Name] = Entry;
    if (IsDirectory)
      scanDirectory(Name, CanonicalPath, SourcesOnly);
  }

  /// Returns an empty path if the symlink must be replaced by a copy of its
  /// target, because a build could otherwise write through it to the user's
  /// files.
  fs::path getLinkTarget(const fs::path &Name, const fs::path &LinkText,
                         const fs::path &CanonicalPath) const {
    fs::path LexicalTarget = (Name.parent_path() / LinkText).lexically_normal();
    if (CanonicalPath.empty() ||
        (LexicalTarget.is_relative() && *LexicalTarget.begin() != ".."))
      return LinkText;
    if (isWithinDirectory(CanonicalPath, Root))
      return CanonicalPath.lexically_relative((Root / Name).parent_path());
    std::error_code IgnoredError;
    bool HasCycle = std::ranges::any_of(
        AncestorDirectories, [&](const fs::path &Directory) {
          return isWithinDirectory(Directory, CanonicalPath);
        });
    if (HasCycle || !fs::exists(CanonicalPath, IgnoredError) ||
        fs::is_other(CanonicalPath, IgnoredError) ||
        isOneOf(*std::next(CanonicalPath.begin()),
                {"usr", "etc", "dev", "proc", "sys", "nix"}))
      return CanonicalPath;
    return {};
  }

  fs::path Root;
  std::vector<fs::path> AncestorDirectories;
};

} // namespace

std::map<std::string, TreeEntry> scanTree(const fs::path &Root) {
  TreeScanner Scanner(Root);
  Scanner.scanDirectory({}, Root, false);
  return std::move(Scanner.Entries);
}

} // namespace fire
