// Owns the project files of one translation unit, and maps Clang's source
// locations to ranges of their text.
#pragma once

#include "rewrite/ast/LexedFile.h"

#include "llvm/ADT/DenseMap.h"

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace fire {

class SourceMap {
public:
  /// Registers callbacks with \p Preprocessor, which must not have started.
  SourceMap(clang::Preprocessor &Preprocessor, const ParseOptions &Options);

  /// Returns the project file that contains \p Location or its macro call, or
  /// null.
  LexedFile *getFile(clang::SourceLocation Location);
  LexedFile *findFile(clang::FileID Id);
  /// Returns the offset of \p Location in that file.
  unsigned getOffset(clang::SourceLocation Location) const;

  /// Whether the token at \p Location is spelled in the file, not in a macro's
  /// body.
  bool isWritten(clang::SourceLocation Location) const;

  /// Returns the range of \p File that expands to exactly \p Tokens.
  std::optional<Range> getRange(const LexedFile &File,
                                clang::SourceRange Tokens) const;
  /// Returns the semicolon that follows the token at \p Location, if any.
  clang::SourceLocation getSemicolonAfter(clang::SourceLocation Location) const;
  /// Returns how many times macros expand the source token of \p Location.
  unsigned getExpansionCount(clang::SourceLocation Location) const;

  /// In the order of inclusion.
  std::vector<std::unique_ptr<LexedFile>> IncludedFiles;
  const clang::SourceManager &Manager;
  const clang::LangOptions &Language;
  const ParseOptions &Options;

private:
  using TokenOrigin = std::pair<clang::SourceLocation, clang::SourceLocation>;
  TokenOrigin getOrigin(clang::SourceLocation Location) const;
  void recordToken(const clang::Token &NextToken);

  llvm::DenseMap<clang::FileID, LexedFile *> FileById;
  llvm::DenseMap<clang::SourceLocation, clang::SourceLocation> Semicolons;
  llvm::DenseMap<TokenOrigin, unsigned> ExpansionCounts;
  clang::SourceLocation PreviousLocation;
};

} // namespace fire
