// The text of one inclusion of a project file: its tokens, directives and macro
// calls, and which of its ranges can be wrapped or duplicated.
#pragma once

#include "rewrite/model/Analysis.h"
#include "rewrite/model/MarkerTable.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TokenKinds.h"

#include <optional>

namespace fire {

struct RawToken {
  Range Extent;
  clang::tok::TokenKind Kind;
};

struct Directive {
  Range Extent; ///< From the '#' to the end of its last token.
  unsigned NextLineOffset = 0;
  std::string_view Name, Operand;
};

struct MacroCall {
  Range Extent;
  std::string_view Name;
};

class LexedFile {
public:
  LexedFile(const clang::SourceManager &Manager,
            const clang::LangOptions &Language, clang::FileID Id,
            std::string File);

  std::string_view getText(Range Extent) const {
    return Text.substr(Extent.Begin, Extent.End - Extent.Begin);
  }
  unsigned getLine(unsigned Offset) const;
  unsigned getColumn(unsigned Offset) const;

  /// Returns the tokens inside \p Extent, excluding those of directives.
  llvm::ArrayRef<RawToken> getTokens(Range Extent) const;
  llvm::ArrayRef<Directive> getDirectives(Range Extent) const;
  /// Returns the last token before \p Offset in an active branch, or null.
  const RawToken *getTokenBefore(unsigned Offset) const;

  /// Whether both ends are in the same preprocessor branch.
  bool isBalanced(Range Extent) const;
  /// Whether every build that compiles the end of \p Extent compiles its start.
  bool isWithinInitialBranch(Range Extent) const;
  /// Whether an inactive branch could continue the expression at \p Extent.
  bool isAdjacentToBranch(Range Extent) const;
  bool followsPragma(unsigned Offset) const;
  /// Whether a second copy of \p Extent would have the same meaning.
  bool canDuplicate(Range Extent) const;
  bool containsInactiveCode(Range Extent) const;
  bool usesLineNumber(Range Extent) const;

  /// Returns the outermost macro call whose arguments contain \p Extent, or
  /// null.
  const MacroCall *getEnclosingMacro(Range Extent) const;
  /// Whether a macro stringifies or pastes the first or last token of
  /// \p Extent.
  bool isStringified(Range Extent) const;

  /// Returns \p Extent with \p Edits applied, on one line and without comments.
  std::string flattenText(Range Extent,
                          const std::vector<Edit> &Edits = {}) const;

  /// Indexes the preprocessor's records. Call it before the queries above.
  void finishPreprocessing();
  void recordSkip(unsigned Offset, std::string Category, std::string Reason);

  const clang::SourceManager &Manager;
  const clang::FileID Id;
  const std::string_view Text;
  MarkerTable Markers;
  bool IsSelected = false;
  bool IsModuleUnit = false; ///< It has a module declaration.
  FileAnalysis Analysis;

  // Filled in while preprocessing.
  std::vector<MacroCall> MacroCalls;
  std::set<unsigned> StringifiedOffsets, CounterOffsets, LineMacroOffsets,
      EmptyMacroOffsets;
  /// The token boundaries at which a macro pastes tokens.
  std::set<unsigned> PasteOffsets;

private:
  LineLayout computeLayout() const;
  /// Returns the number of branches that \p Extent leaves open; -1 if it exits
  /// its initial branch.
  int countOpenedBranches(Range Extent) const;

  std::vector<RawToken> Tokens;
  std::vector<Directive> Directives;
  std::vector<MacroCall> OuterMacros;
};

} // namespace fire
