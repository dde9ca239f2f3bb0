// Reads and writes CSV. A record is one line: quotes protect
// a field separator, but not a line terminator.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fire {

struct CsvDialect {
  /// Whether CR ends a record in text that also contains LF. It always does in
  /// text without LF.
  bool AllowsMixedLineEndings = false;
  /// A line that consists only of these characters is skipped.
  std::string_view BlankCharacters;
};

/// Iterates over the non-blank lines of a text, after any UTF-8 byte order
/// mark. LF and the CRs that precede it count as one line terminator.
class CsvRecordReader {
public:
  explicit CsvRecordReader(std::string_view Text, CsvDialect Dialect = {});

  /// Advances to the next record. Returns false at the end of the text.
  bool readRecord();
  std::string_view getRecord() const { return Record; }
  /// The 1-based line number of the current record.
  size_t getLineNumber() const { return LineNumber; }

private:
  std::string_view Remaining, Record, LineTerminators, BlankCharacters;
  size_t LineNumber = 0, PendingLineBreaks = 1;
};

/// Splits \p Record at each unquoted \p Separator into trimmed, unquoted
/// fields. Drops trailing empty fields, or all empty fields if \p Separator is
/// a space.
std::vector<std::string_view> splitCsvFields(std::string_view Record,
                                             char Separator);

/// Formats \p Text as a field that spreadsheets do not evaluate as a formula.
std::string formatCsvField(std::string_view Text);

} // namespace fire
