// Builds a file from original ranges and inserted text, and preserves the line
// number of each original range.
#pragma once

#include "rewrite/model/Analysis.h"

namespace fire {

class SourceWriter {
public:
  explicit SourceWriter(const SourceFile &File) : File(File) {}

  void appendText(std::string_view Text);
  void copyRange(Range Extent);
  /// Copies the identifier at \p Extent with \p Prefix prepended.
  void copyWithPrefix(Range Extent, std::string_view Prefix);
  /// Makes the next copied range start a line, which also preserves its column.
  void invalidateLine() { CurrentLine = UnknownLine; }

  std::string Output;

private:
  static constexpr unsigned UnknownLine = 0;
  unsigned getPresumedLine(unsigned Offset) const;
  void emitLineDirective(unsigned Offset);
  void separateTokens(char NextCharacter);

  const SourceFile &File;
  unsigned CurrentLine = 1; ///< The presumed line at the end of Output.
  bool IsAfterNewText = false;
  unsigned LastDirectiveOffset =
      0; ///< The highest offset with a #line before it.
};

} // namespace fire
