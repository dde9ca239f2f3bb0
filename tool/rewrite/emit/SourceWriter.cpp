#include "rewrite/emit/SourceWriter.h"

#include <fmt/core.h>

namespace fire {

unsigned SourceWriter::getPresumedLine(unsigned Offset) const {
  auto It = File.Layout.LineDirectives.upper_bound(Offset);
  if (It == File.Layout.LineDirectives.begin())
    return File.getLine(Offset);
  --It;
  return It->second + File.getLine(Offset) - File.getLine(It->first);
}

/// Prevents inserted and original text from forming one token, as ":" and "::f"
/// would.
void SourceWriter::separateTokens(char NextCharacter) {
  constexpr std::string_view Separators = " \t\r\n(){};,";
  if (!Output.empty() && Separators.find(Output.back()) == Separators.npos &&
      Separators.find(NextCharacter) == Separators.npos)
    Output += ' ';
}

void SourceWriter::appendText(std::string_view Text) {
  if (!Text.empty() && Text.front() != '#')
    separateTokens(Text.front());
  Output += Text;
  IsAfterNewText |= !Text.empty();
  if (Text.find_first_of("\r\n") != std::string_view::npos)
    CurrentLine = UnknownLine;
}

void SourceWriter::emitLineDirective(unsigned Offset) {
  CurrentLine = getPresumedLine(Offset);
  LastDirectiveOffset = std::max(LastDirectiveOffset, Offset);
  Output += fmt::format("{}#line {}\n",
                        Output.empty() || Output.back() == '\n' ? "" : "\n",
                        CurrentLine);
  if (!isLineEnd(File.Text, Offset))
    Output.append(
        std::min(Offset - File.LineStarts[File.getLine(Offset) - 1], 200U),
        ' ');
}

void SourceWriter::copyWithPrefix(Range Extent, std::string_view Prefix) {
  copyRange(Extent);
  Output.insert(Output.size() - (Extent.End - Extent.Begin), Prefix);
}

void SourceWriter::copyRange(Range Extent) {
  // The compiler ignores #line directives in an inactive branch, so the line
  // number is reset after each branch that contains any.
  auto Branch = File.Layout.BranchStarts.upper_bound(Extent.Begin);
  while (Extent.Begin < Extent.End) {
    if (CurrentLine != getPresumedLine(Extent.Begin) ||
        (IsAfterNewText && File.Text[Extent.Begin] == '#'))
      emitLineDirective(Extent.Begin);
    if (std::exchange(IsAfterNewText, false))
      separateTokens(File.Text[Extent.Begin]);
    while (Branch != File.Layout.BranchStarts.end() &&
           Branch->first <= Extent.End && LastDirectiveOffset <= Branch->second)
      ++Branch;
    bool EndsAtBranch =
        Branch != File.Layout.BranchStarts.end() && Branch->first <= Extent.End;
    unsigned End = EndsAtBranch ? Branch++->first : Extent.End;
    Output.append(File.Text, Extent.Begin, End - Extent.Begin);
    CurrentLine = EndsAtBranch ? UnknownLine : getPresumedLine(End);
    Extent.Begin = End;
  }
}

} // namespace fire
