#include "support/Csv.h"

#include "support/Text.h"

#include <algorithm>

namespace fire {

CsvRecordReader::CsvRecordReader(std::string_view Text, CsvDialect Dialect)
    : Remaining(Text),
      LineTerminators(Dialect.AllowsMixedLineEndings || !Text.contains('\n')
                          ? "\r\n"
                          : "\n"),
      BlankCharacters(Dialect.BlankCharacters) {
  if (Remaining.starts_with("\xef\xbb\xbf"))
    Remaining.remove_prefix(3);
}

bool CsvRecordReader::readRecord() {
  while (!Remaining.empty()) {
    Record = Remaining.substr(0, Remaining.find_first_of(LineTerminators));
    Remaining.remove_prefix(Record.size());
    size_t CarriageReturnCount =
        std::min(Remaining.find_first_not_of('\r'), Remaining.size());
    bool HasLineFeed = Remaining.substr(CarriageReturnCount).starts_with('\n');
    Remaining.remove_prefix(CarriageReturnCount + HasLineFeed);
    LineNumber += PendingLineBreaks;
    PendingLineBreaks = HasLineFeed ? 1 : CarriageReturnCount;
    if (Record.find_first_not_of(BlankCharacters) != Record.npos)
      return true;
  }
  return false;
}

std::vector<std::string_view> splitCsvFields(std::string_view Record,
                                             char Separator) {
  std::vector<std::string_view> Fields;
  bool IsQuoted = false;
  for (size_t Start = 0, I = 0; I <= Record.size(); ++I) {
    if (I < Record.size()) {
      IsQuoted ^= Record[I] == '"';
      if (IsQuoted || Record[I] != Separator)
        continue;
    }
    std::string_view Field = trimWhitespace(Record.substr(Start, I - Start));
    if (Field.size() >= 2 && Field.front() == '"' && Field.back() == '"')
      Field = trimWhitespace(Field.substr(1, Field.size() - 2));
    if (Separator != ' ' || !Field.empty())
      Fields.push_back(Field);
    Start = I + 1;
  }
  while (!Fields.empty() && Fields.back().empty())
    Fields.pop_back();
  return Fields;
}

std::string formatCsvField(std::string_view Text) {
  std::string Escaped = escapeUnprintable(Text);
  if (trimWhitespace(Escaped).find_first_of("=+-@") == 0)
    Escaped.insert(0, "'");
  if (Escaped.find_first_of(",;\"\n\t") == std::string::npos)
    return Escaped;
  std::string Quoted = "\"";
  for (char C : Escaped)
    Quoted.append(C == '"' ? 2 : 1, C);
  return Quoted + '"';
}

} // namespace fire
