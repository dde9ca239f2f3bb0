// Formats a source file for reports, and computes the positions of faults in
// it. FIRE counts bytes, whereas viewers count UTF-16 code units.
#pragma once

#include "results/Results.h"

namespace fire {

class Listing {
public:
  /// Line and Column are 1-based.
  struct Position {
    unsigned Line = 0, Column = 0;
  };
  /// The bytes [Begin, End).
  struct Range {
    size_t Begin = 0, End = 0;
  };

  /// \p Bytes must outlive this object.
  explicit Listing(std::string_view Bytes);

  /// Returns formatListingText of the file, without the byte order mark.
  std::string getText() const;
  /// Returns the position of the byte at \p Offset in getText().
  Position getTextPosition(size_t Offset) const;
  /// Returns the position of the byte at \p Offset as an editor shows it.
  Position getFilePosition(size_t Offset) const;

  /// Returns the range that a mutant replaces, or the site of another fault.
  Range getRange(const Experiment &Experiment) const;
  /// Returns the text that a mutant substitutes for getRange().
  std::string getReplacement(const Experiment &Experiment) const;
  /// Returns a mutant's edits, except one that only adds required headers.
  std::vector<Edit> getEdits(const Experiment &Experiment) const;

private:
  struct Line {
    size_t Start = 0;
    bool IsAscii = true; ///< Each byte is one column.
  };

  size_t getOffset(unsigned LineNumber, unsigned Column) const;
  Position getPosition(size_t Offset,
                       std::string (*Render)(std::string_view)) const;

  std::string_view Bytes;
  size_t BomSize; ///< The size of the byte order mark.
  std::vector<Line> Lines;
};

/// Returns \p Code as printable text, with every line ending as "\n".
std::string formatListingText(std::string_view Code);

/// Returns a listing of each source file. The listings point into \p Results.
std::map<std::string, Listing> listSources(const Results &Results);

} // namespace fire
