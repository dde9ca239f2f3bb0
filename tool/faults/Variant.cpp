#include "faults/Variant.h"

#include "faults/Patch.h"
#include "support/Error.h"

#include <algorithm>

namespace fire {

std::string applyEdits(std::string_view Text, const std::vector<Edit> &Edits,
                       unsigned Offset) {
  std::string Result;
  size_t CopiedBytes = 0;
  for (const Edit &SourceEdit : Edits) {
    Result += Text.substr(CopiedBytes, SourceEdit.Begin - Offset - CopiedBytes);
    Result += SourceEdit.Text;
    CopiedBytes = SourceEdit.End - Offset;
  }
  return Result += Text.substr(CopiedBytes);
}

static std::string readOriginal(const Site &Mutant, const fs::path &Root) {
  std::string Text = readFile(Root / Mutant.File);
  if (Mutant.Edits.empty() || Mutant.Edits.back().End > Text.size())
    throwError("{} has changed since mutant {} was generated", Mutant.File,
               Mutant.Id);
  return Text;
}

std::map<std::string, std::string> computeVariantFiles(const Site &Mutant,
                                                       const fs::path &Root) {
  if (!Mutant.Patch.empty())
    return computePatchedFiles(Mutant.Patch, Root);
  return {{Mutant.File, applyEdits(readOriginal(Mutant, Root), Mutant.Edits)}};
}

using LineList = std::vector<std::string_view>;

static LineList splitLines(std::string_view Text) {
  LineList Lines;
  while (!Text.empty()) {
    size_t Length = std::min(Text.find('\n'), Text.size() - 1) + 1;
    Lines.push_back(Text.substr(0, Length));
    Text.remove_prefix(Length);
  }
  return Lines;
}

static std::string formatHunk(const LineList &OldLines,
                              const LineList &NewLines, ptrdiff_t OldLine,
                              ptrdiff_t NewLine) {
  auto [OldFirst, NewFirst] = std::ranges::mismatch(OldLines, NewLines);
  auto [OldLast, NewLast] =
      std::mismatch(OldLines.rbegin(), std::reverse_iterator(OldFirst),
                    NewLines.rbegin(), std::reverse_iterator(NewFirst));
  std::string Hunk = fmt::format("@@ -{},{} +{},{} @@\n", OldLine,
                                 OldLines.size(), NewLine, NewLines.size());
  auto AppendLines = [&](char Prefix, auto It, auto End) {
    for (; It != End; ++It)
      Hunk += fmt::format(
          "{}{}{}", Prefix, *It,
          It->ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
  };
  AppendLines(' ', OldLines.begin(), OldFirst);
  AppendLines('-', OldFirst, OldLast.base());
  AppendLines('+', NewFirst, NewLast.base());
  AppendLines(' ', OldLast.base(), OldLines.end());
  return Hunk;
}

std::string formatVariantDiff(const std::string &File, std::string_view Text,
                              const std::vector<Edit> &Edits) {
  constexpr int ContextLineCount = 3;
  auto FindContextBegin = [&](size_t Offset) {
    for (int NewlineCount = 0; Offset > 0; --Offset)
      if (Text[Offset - 1] == '\n' && ++NewlineCount > ContextLineCount)
        break;
    return Offset;
  };
  auto FindContextEnd = [&](size_t Offset) {
    for (int NewlineCount = 0;
         Offset < Text.size() && NewlineCount <= ContextLineCount;)
      NewlineCount += Text[Offset++] == '\n';
    return Offset;
  };
  // A tab terminates a file name that contains spaces.
  std::string Diff =
      fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n", File,
                  File.find(' ') == std::string::npos ? "" : "\t");
  ptrdiff_t LineDelta = 0;
  for (auto It = Edits.begin(); It != Edits.end();) {
    size_t Begin = FindContextBegin(It->Begin), End = Begin;
    std::vector<Edit> HunkEdits;
    for (; It != Edits.end() && FindContextBegin(It->Begin) <= End; ++It) {
      End = FindContextEnd(It->End);
      HunkEdits.push_back(*It);
    }
    std::string_view OriginalText = Text.substr(Begin, End - Begin);
    std::string EditedText = applyEdits(OriginalText, HunkEdits, Begin);
    LineList OldLines = splitLines(OriginalText),
             NewLines = splitLines(EditedText);
    ptrdiff_t Line = std::ranges::count(Text.substr(0, Begin), '\n') + 1;
    Diff += formatHunk(OldLines, NewLines, Line, Line + LineDelta);
    LineDelta += std::ssize(NewLines) - std::ssize(OldLines);
  }
  return Diff;
}

} // namespace fire
