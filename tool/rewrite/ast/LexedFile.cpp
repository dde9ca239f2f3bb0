#include "rewrite/ast/LexedFile.h"

#include "support/Hash.h"
#include "support/Text.h"

#include "clang/Lex/Lexer.h"

#include <algorithm>

using namespace clang;

namespace fire {

/// Returns the \p Elements, which are in file order, that start inside
/// \p Extent.
template <class T>
static llvm::ArrayRef<T> sliceByRange(const std::vector<T> &Elements,
                                      Range Extent) {
  auto FindIndex = [&](unsigned Offset) {
    return std::ranges::lower_bound(
               Elements, Offset, {},
               [](const T &Element) { return Element.Extent.Begin; }) -
           Elements.begin();
  };
  return llvm::ArrayRef(Elements).slice(
      FindIndex(Extent.Begin), FindIndex(Extent.End) - FindIndex(Extent.Begin));
}

static bool containsOffset(const std::set<unsigned> &Offsets, Range Extent) {
  auto It = Offsets.lower_bound(Extent.Begin);
  return It != Offsets.end() && *It < Extent.End;
}

static bool isIfDirective(const Directive &CurrentDirective) {
  return CurrentDirective.Name.starts_with("if");
}
static bool isEndifDirective(const Directive &CurrentDirective) {
  return CurrentDirective.Name == "endif";
}
static bool isElseDirective(const Directive &CurrentDirective) {
  return CurrentDirective.Name.starts_with("el");
}
static bool isConditionalDirective(const Directive &CurrentDirective) {
  return isIfDirective(CurrentDirective) || isElseDirective(CurrentDirective) ||
         isEndifDirective(CurrentDirective);
}

LexedFile::LexedFile(const SourceManager &Manager, const LangOptions &Language,
                     FileID Id, std::string File)
    : Manager(Manager), Id(Id), Text(Manager.getBufferData(Id)) {
  Analysis.File = std::move(File);
  Analysis.Hash = computeStableHash(Text);
  Lexer RawLexer(Id, Manager.getBufferOrFake(Id), Manager, Language);
  RawLexer.SetCommentRetentionState(true);
  bool IsInDirective = false, IsLineEmpty = true;
  Token NextToken;
  for (RawLexer.LexFromRawLexer(NextToken); NextToken.isNot(tok::eof);
       RawLexer.LexFromRawLexer(NextToken)) {
    unsigned Begin = Manager.getFileOffset(NextToken.getLocation());
    Range Extent{Begin, Begin + NextToken.getLength()};
    if (NextToken.isAtStartOfLine()) {
      IsInDirective = false;
      IsLineEmpty = true;
    }
    if (NextToken.is(tok::comment)) {
      Markers.readComment(getText(Extent), getLine(Begin), IsLineEmpty);
    } else if (NextToken.is(tok::hash) && IsLineEmpty) {
      IsInDirective = true;
      Directives.push_back({Extent});
    } else if (IsInDirective) {
      Directive &CurrentDirective = Directives.back();
      CurrentDirective.Extent.End = Extent.End;
      if (CurrentDirective.Operand.empty())
        (CurrentDirective.Name.empty() ? CurrentDirective.Name
                                       : CurrentDirective.Operand) =
            getText(Extent);
    } else {
      Tokens.push_back({Extent, NextToken.getKind()});
      if (Markers.hasPendingMarkers())
        Markers.attachPendingMarkers(getLine(Begin));
    }
    IsLineEmpty &= NextToken.is(tok::comment);
    if (IsInDirective)
      Directives.back().NextLineOffset =
          std::min(Text.find('\n', Extent.End), Text.size() - 1) + 1;
  }
  Markers.finishParsing();
}

unsigned LexedFile::getLine(unsigned Offset) const {
  return Manager.getLineNumber(Id, Offset);
}

unsigned LexedFile::getColumn(unsigned Offset) const {
  return Manager.getColumnNumber(Id, Offset);
}

llvm::ArrayRef<RawToken> LexedFile::getTokens(Range Extent) const {
  return sliceByRange(Tokens, Extent);
}

llvm::ArrayRef<Directive> LexedFile::getDirectives(Range Extent) const {
  return sliceByRange(Directives, Extent);
}

const RawToken *LexedFile::getTokenBefore(unsigned Offset) const {
  for (const RawToken &PreviousToken : llvm::reverse(getTokens({0, Offset})))
    if (!containsInactiveCode(PreviousToken.Extent))
      return &PreviousToken;
  return nullptr;
}

int LexedFile::countOpenedBranches(Range Extent) const {
  int Depth = 0;
  for (const Directive &CurrentDirective : getDirectives(Extent)) {
    if (!Depth && (isElseDirective(CurrentDirective) ||
                   isEndifDirective(CurrentDirective)))
      return -1;
    Depth +=
        isIfDirective(CurrentDirective) - isEndifDirective(CurrentDirective);
  }
  return Depth;
}

bool LexedFile::isBalanced(Range Extent) const {
  return countOpenedBranches(Extent) == 0;
}

bool LexedFile::isWithinInitialBranch(Range Extent) const {
  return countOpenedBranches(Extent) >= 0;
}

bool LexedFile::isAdjacentToBranch(Range Extent) const {
  llvm::ArrayRef<RawToken> PrecedingTokens = getTokens({0, Extent.Begin}),
                           FollowingTokens = getTokens({Extent.End, UINT_MAX});
  if (PrecedingTokens.empty() || FollowingTokens.empty())
    return false;
  auto IsSeparator = [](const RawToken &CurrentToken) {
    return llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace,
                               tok::comma, tok::l_paren, tok::r_paren},
                              CurrentToken.Kind);
  };
  return (!IsSeparator(PrecedingTokens.back()) &&
          llvm::any_of(
              getDirectives({PrecedingTokens.back().Extent.End, Extent.Begin}),
              isConditionalDirective)) ||
         (!IsSeparator(FollowingTokens.front()) &&
          llvm::any_of(
              getDirectives({Extent.End, FollowingTokens.front().Extent.Begin}),
              isConditionalDirective));
}

bool LexedFile::followsPragma(unsigned Offset) const {
  const RawToken *PreviousToken = getTokenBefore(Offset);
  return llvm::any_of(
      getDirectives({PreviousToken ? PreviousToken->Extent.End : 0, Offset}),
      [](const Directive &CurrentDirective) {
        return CurrentDirective.Name == "pragma";
      });
}

bool LexedFile::containsInactiveCode(Range Extent) const {
  auto It = std::ranges::upper_bound(Analysis.InactiveRanges, Extent.Begin, {},
                                     &Range::End);
  return It != Analysis.InactiveRanges.end() && It->Begin < Extent.End;
}

bool LexedFile::usesLineNumber(Range Extent) const {
  return containsOffset(LineMacroOffsets, Extent);
}

bool LexedFile::canDuplicate(Range Extent) const {
  if (!isBalanced(Extent) || containsOffset(CounterOffsets, Extent))
    return false;
  std::set<std::string_view> DefinedMacros;
  for (const Directive &CurrentDirective : getDirectives(Extent)) {
    if (CurrentDirective.Name == "define") {
      // The second copy would see the macro from its start.
      if (!DefinedMacros.count(CurrentDirective.Operand) &&
          getText({Extent.Begin, CurrentDirective.Extent.Begin})
                  .find(CurrentDirective.Operand) != std::string::npos)
        return false;
      DefinedMacros.insert(CurrentDirective.Operand);
    } else if (CurrentDirective.Name == "undef"
                   ? !DefinedMacros.count(CurrentDirective.Operand)
                   : !isConditionalDirective(CurrentDirective) &&
                         CurrentDirective.Name != "pragma" &&
                         CurrentDirective.Name != "embed" &&
                         CurrentDirective.Name != "error" &&
                         CurrentDirective.Name != "warning") {
      return false;
    }
  }
  if (!containsInactiveCode(Extent))
    return true;
  // Another compiler may take an inactive branch that has static state or a
  // label.
  llvm::ArrayRef<RawToken> RangeTokens = getTokens(Extent);
  for (size_t I = 1; I + 1 < RangeTokens.size(); ++I) {
    std::string_view TokenText = getText(RangeTokens[I].Extent);
    bool IsLabel = RangeTokens[I + 1].Kind == tok::colon &&
                   TokenText != "default" &&
                   llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace},
                                      RangeTokens[I - 1].Kind);
    if ((IsLabel || TokenText == "static" || TokenText == "thread_local" ||
         TokenText == "__COUNTER__") &&
        containsInactiveCode(RangeTokens[I].Extent))
      return false;
  }
  return true;
}

const MacroCall *LexedFile::getEnclosingMacro(Range Extent) const {
  llvm::ArrayRef<MacroCall> PrecedingCalls =
      sliceByRange(OuterMacros, {0, Extent.Begin});
  return !PrecedingCalls.empty() &&
                 Extent.Begin < PrecedingCalls.back().Extent.End
             ? &PrecedingCalls.back()
             : nullptr;
}

bool LexedFile::isStringified(Range Extent) const {
  llvm::ArrayRef<RawToken> RangeTokens = getTokens(Extent);
  return !RangeTokens.empty() &&
         (StringifiedOffsets.count(RangeTokens.front().Extent.Begin) ||
          StringifiedOffsets.count(RangeTokens.back().Extent.Begin));
}

std::string LexedFile::flattenText(Range Extent,
                                   const std::vector<Edit> &Edits) const {
  std::string Line;
  auto AppendRange = [&](Range Subrange) {
    unsigned Position = Subrange.Begin;
    auto AppendSpace = [&](unsigned End) {
      if (Position < End && !Line.empty() && Line.back() != ' ')
        Line += ' ';
    };
    for (const RawToken &CurrentToken : getTokens(Subrange)) {
      AppendSpace(CurrentToken.Extent.Begin);
      // An edit may replace half of a ">>".
      Position = std::min(CurrentToken.Extent.End, Subrange.End);
      Line += getText({CurrentToken.Extent.Begin, Position});
    }
    AppendSpace(Subrange.End);
  };
  unsigned Position = Extent.Begin;
  for (const Edit &TextEdit : Edits) {
    AppendRange({Position, TextEdit.Begin});
    Line += TextEdit.Text;
    Position = TextEdit.End;
  }
  AppendRange({Position, Extent.End});
  return std::string(trimWhitespace(Line));
}

void LexedFile::finishPreprocessing() {
  std::ranges::sort(Analysis.InactiveRanges);
  llvm::copy_if(Analysis.InactiveRanges,
                std::back_inserter(Analysis.InactiveCodeRanges),
                [&](Range Extent) { return !getTokens(Extent).empty(); });
  Analysis.Layout = computeLayout();
  std::ranges::sort(MacroCalls, {}, [](const MacroCall &Call) {
    return std::pair(Call.Extent.Begin, ~Call.Extent.End);
  });
  for (const MacroCall &Call : MacroCalls)
    if (OuterMacros.empty() ||
        OuterMacros.back().Extent.End <= Call.Extent.Begin)
      OuterMacros.push_back(Call);
    else
      OuterMacros.back().Extent.End =
          std::max(OuterMacros.back().Extent.End, Call.Extent.End);
}

LineLayout LexedFile::computeLayout() const {
  LineLayout Layout;
  Layout.IncludeOffset = Text.starts_with("\xef\xbb\xbf") ? 3 : 0;
  std::vector<unsigned> OpenBranches;
  bool HasIncludeGuard =
      Directives.size() > 2 && Directives[0].Name == "ifndef" &&
      Directives[1].Name == "define" &&
      Directives[0].Operand == Directives[1].Operand &&
      getTokens({0, Directives[1].Extent.Begin}).empty() &&
      getTokens({Directives.back().Extent.Begin, UINT_MAX}).empty() &&
      isBalanced({Directives[1].Extent.Begin, Directives.back().Extent.Begin});
  // Text outside the guard would make compilers read the header every time.
  if (HasIncludeGuard)
    Layout.IncludeOffset = Directives[1].NextLineOffset;
  if (IsModuleUnit) {
    auto FirstToken = llvm::find_if(Tokens, [&](const RawToken &CurrentToken) {
      return !containsInactiveCode(CurrentToken.Extent);
    });
    Layout.NeedsGlobalFragment = std::next(FirstToken)->Kind != tok::semi;
    if (!Layout.NeedsGlobalFragment)
      Layout.IncludeOffset = Text.find('\n', FirstToken->Extent.End) + 1;
  }
  for (const Directive &CurrentDirective :
       llvm::ArrayRef(Directives).drop_back(HasIncludeGuard)) {
    if (isIfDirective(CurrentDirective))
      OpenBranches.push_back(CurrentDirective.Extent.Begin);
    else if (isConditionalDirective(CurrentDirective) && !OpenBranches.empty())
      Layout.BranchStarts[CurrentDirective.NextLineOffset] =
          OpenBranches.back();
    if (isEndifDirective(CurrentDirective) && !OpenBranches.empty())
      OpenBranches.pop_back();
    bool SetsLine =
        CurrentDirective.Name == "line" ||
        (!CurrentDirective.Name.empty() && isdigit(CurrentDirective.Name[0]));
    if (SetsLine && !containsInactiveCode(CurrentDirective.Extent))
      Layout.LineDirectives[CurrentDirective.NextLineOffset] =
          Manager.getPresumedLineNumber(
              Manager.getComposedLoc(Id, CurrentDirective.NextLineOffset));
  }
  return Layout;
}

void LexedFile::recordSkip(unsigned Offset, std::string Category,
                           std::string Reason) {
  Analysis.Skips.push_back({Analysis.File, getLine(Offset), getColumn(Offset),
                            std::move(Category), std::move(Reason)});
}

} // namespace fire
