#include "campaign/Git.h"

#include "support/Error.h"
#include "support/Process.h"
#include "support/Text.h"

namespace fire {

std::string runGit(const fs::path &Root, std::vector<std::string> Arguments) {
  Arguments.insert(Arguments.begin(),
                   {"git", "--no-optional-locks", "--literal-pathspecs", "-c",
                    "diff.autoRefreshIndex=false"});
  ProcessResult Result =
      runProcess({.Args = Arguments, .WorkingDirectory = Root});
  if (!Result.isSuccess())
    throwError("--since: git failed in {}: {}", Root.string(),
               trimWhitespace(Result.ErrorOutput.empty()
                                  ? "the reference and HEAD have no merge "
                                    "base; fetch more history"
                                  : Result.ErrorOutput));
  return Result.Output;
}

static std::set<std::string> splitAtNuls(const std::string &Text) {
  std::set<std::string> Names;
  for (size_t Offset = 0; Offset < Text.size();
       Offset = Text.find('\0', Offset) + 1)
    Names.emplace(Text.c_str() + Offset);
  return Names;
}

std::set<std::string>
GitChanges::listChangedFiles(const std::string &DiffFilter) const {
  return splitAtNuls(
      runGit(Root, {"diff", "--name-only", "-z", "--relative", "--no-renames",
                    "--diff-filter=" + DiffFilter, BaseCommit, "--"}));
}

std::set<std::string> GitChanges::listUntrackedFiles() const {
  return splitAtNuls(
      runGit(Root, {"ls-files", "-z", "--others", "--exclude-standard"}));
}

GitChanges findChanges(const fs::path &Root, const std::string &Reference) {
  if (Reference.starts_with('-'))
    throwError("--since: '{}' is not a Git reference", Reference);
  return {Root, std::string(trimWhitespace(
                    runGit(Root, {"merge-base", Reference, "HEAD"})))};
}

} // namespace fire
