#include "faults/Patch.h"

#include "support/Error.h"
#include "support/Process.h"
#include "support/Text.h"

#include <algorithm>
#include <cstdlib>

namespace fire {
namespace {

/// A temporary directory with the files that a diff modifies: the originals in
/// a/, and the patched versions in b/.
class PatchDirectory {
public:
  PatchDirectory() {
    std::string Name = fs::temp_directory_path() / "fire-patch-XXXXXX";
    if (!mkdtemp(Name.data()))
      throwSystemError("create " + Name);
    Directory = Name;
  }
  PatchDirectory(const PatchDirectory &) = delete;
  ~PatchDirectory() {
    std::error_code IgnoredError;
    fs::remove_all(Directory, IgnoredError);
  }

  ProcessResult runGit(const std::string &Subdirectory,
                       std::vector<std::string> Args,
                       const std::string &Input = "") const {
    Args.insert(Args.begin(), {"git", "-c", "core.quotePath=false"});
    // Ignore any enclosing repository and the user's git configuration.
    return runProcess({Args,
                       Directory / Subdirectory,
                       {"GIT_DIR=/nonexistent", "GIT_CONFIG_GLOBAL=/dev/null",
                        "GIT_CONFIG_NOSYSTEM=1", "GIT_EXTERNAL_DIFF"},
                       {},
                       Input});
  }

  /// Returns an error message, or an empty string on success.
  std::string applyDiff(const std::string &Diff, const fs::path &Root,
                        std::vector<std::string> Options) {
    Files.clear();
    for (const char *Subdirectory : {"a", "b"}) {
      fs::remove_all(Directory / Subdirectory);
      fs::create_directory(Directory / Subdirectory);
    }
    Options.insert(Options.begin(),
                   {"apply", "--whitespace=nowarn", "--ignore-whitespace"});
    std::vector<std::string> NumstatOptions = Options;
    NumstatOptions.insert(NumstatOptions.end(), {"--numstat", "-z"});
    for (const std::string &Row :
         splitList(runGit("b", NumstatOptions, Diff).Output, '\0'))
      Files.push_back(
          fs::path(Row.substr(Row.rfind('\t') + 1)).lexically_normal());
    for (const fs::path &File : Files) {
      if (File.is_absolute() || *File.begin() == "..")
        return File.string() + " is outside the root";
      if (fs::is_regular_file(Root / File))
        for (const char *Subdirectory : {"a", "b"}) {
          fs::create_directories(
              (Directory / Subdirectory / File).parent_path());
          writeFile(Directory / Subdirectory / File, readFile(Root / File));
        }
    }
    ProcessResult ApplyResult = runGit("b", Options, Diff);
    return ApplyResult.isSuccess()
               ? ""
               : "git apply failed: " +
                     std::string(trimWhitespace(ApplyResult.ErrorOutput));
  }

  fs::path Directory;
  std::vector<fs::path> Files;
};

} // namespace

std::map<std::string, std::string> computePatchedFiles(const std::string &Diff,
                                                       const fs::path &Root) {
  PatchDirectory WorkDirectory;
  if (std::string ErrorMessage = WorkDirectory.applyDiff(Diff, Root, {});
      !ErrorMessage.empty())
    throwError("the stored patch no longer applies to the sources in {}: {}",
               Root.string(), ErrorMessage);
  std::map<std::string, std::string> Contents;
  for (const fs::path &File : WorkDirectory.Files)
    Contents[File] = fs::exists(WorkDirectory.Directory / "b" / File)
                         ? readFile(WorkDirectory.Directory / "b" / File)
                         : "";
  return Contents;
}

std::string getPatchName(const fs::path &Diff, bool IsReversed) {
  return Diff.string() + (IsReversed ? ", reversed" : "");
}

Site makePatchSite(const fs::path &Diff, bool IsReversed,
                   const fs::path &Root) {
  std::string Text = readFile(Root / Diff, MaxPatchBytes);
  if (!Text.ends_with('\n'))
    Text += '\n';
  PatchDirectory WorkDirectory;
  auto TryApply = [&](const char *StripOption) {
    return WorkDirectory.applyDiff(
        Text, Root, {StripOption, IsReversed ? "-R" : "--no-reverse"});
  };
  // Paths may or may not have the a/ and b/ prefixes.
  if (std::string ErrorMessage = TryApply("-p1");
      !ErrorMessage.empty() && !TryApply("-p0").empty())
    throwError("{} does not apply: {}", Diff.string(), ErrorMessage);

  Site PatchSite;
  PatchSite.Patch =
      WorkDirectory.runGit(".", {"diff", "--no-index", "--no-prefix", "a", "b"})
          .Output;
  if (PatchSite.Patch.empty())
    throwError("the patch {} modifies no file", Diff.string());
  PatchSite.Model = "patch";
  PatchSite.Id = makeId("patch " + Text + (IsReversed ? "reversed" : ""));
  PatchSite.Name = PatchSite.MutatedText = getPatchName(Diff, IsReversed);
  PatchSite.OriginalText = "original";
  PatchSite.File = WorkDirectory.Files.front();
  PatchSite.IsSwitchable = false;
  // The site's location is the first line that differs.
  auto ReadVersion = [&](const char *Subdirectory) {
    fs::path File = WorkDirectory.Directory / Subdirectory / PatchSite.File;
    return fs::exists(File) ? readFile(File) : "";
  };
  std::string OldText = ReadVersion("a"), NewText = ReadVersion("b");
  PatchSite.Line = PatchSite.EndLine =
      1 + std::count(OldText.begin(),
                     std::ranges::mismatch(OldText, NewText).in1, '\n');
  PatchSite.Column = PatchSite.EndColumn = 1;
  return PatchSite;
}

} // namespace fire
