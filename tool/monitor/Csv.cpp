#include "monitor/Csv.h"

#include "support/Csv.h"
#include "support/Error.h"
#include "support/Text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace fire::monitor {
namespace {

using Fields = std::vector<std::string_view>;
using Columns = std::vector<std::optional<Column>>;

constexpr CsvDialect Dialect{.AllowsMixedLineEndings = true,
                             .BlankCharacters = " \t,;|\"\x1a"};

char detectSeparator(std::string_view Line) {
  for (char Candidate : {'\t', ';', '|', ','})
    if (Line.contains(Candidate))
      return Candidate;
  return ' ';
}

std::optional<double> parseNumber(std::string_view Field) {
  std::string Text(Field.substr(Field.starts_with('+')));
  std::ranges::replace(Text, ',', '.');
  double Value = 0;
  const char *End = Text.data() + Text.size();
  auto Result = std::from_chars(Text.data(), End, Value);
  // The bound keeps sums finite, and rejects NaN.
  if (Result.ec != std::errc() || Result.ptr != End ||
      !(std::abs(Value) < 1e30))
    return std::nullopt;
  return Value;
}

std::string formatKnownColumns() {
  std::string Names;
  for (int I = 0; I < ColumnCount; ++I)
    Names += fmt::format("{}{}", I ? ", " : "", getColumnInfo(Column(I)).Name);
  return Names;
}

void checkUniqueColumns(const Columns &ColumnOrder,
                        const std::string &Location) {
  for (std::optional<Column> Metric : ColumnOrder)
    if (Metric && std::ranges::count(ColumnOrder, Metric) > 1)
      throwError("{}: duplicate column '{}'", Location,
                 getColumnInfo(*Metric).Name);
}

bool hasResourceColumn(const Columns &ColumnOrder) {
  return std::ranges::any_of(
      ColumnOrder, [](auto Metric) { return Metric && *Metric != Time; });
}

class CsvReader {
public:
  CsvReader(std::string_view Text, const std::string &File,
            const CsvLayout &Layout)
      : Input(Text, Dialect), File(File), Layout(Layout) {}

  Profile readProfile() {
    for (bool HasRow = findFirstRow(); HasRow; HasRow = Input.readRecord())
      addRow();
    if (Run.getColumns().empty())
      throwError("{}: no samples; expected at least one data row", File);
    if (!Run.hasColumn(Time)) {
      double Step = std::chrono::duration<double>(Layout.Interval).count();
      for (size_t Row = Run[Run.getColumns()[0]].size();
           Run.getRowCount() < Row;)
        Run[Time].push_back(Step * (Run.getRowCount() + 1));
    }
    return std::move(Run);
  }

private:
  std::string getLocation() const {
    return fmt::format("{}:{}", File, Input.getLineNumber());
  }

  /// Skips title lines and the header.
  bool findFirstRow() {
    // A partly numeric line is a title if a header follows it, and a malformed
    // sample otherwise.
    std::optional<CsvRecordReader> CandidateRow;
    while (Input.readRecord()) {
      Separator = detectSeparator(Input.getRecord());
      Fields Row = splitCsvFields(Input.getRecord(), Separator);
      size_t NumberCount = std::ranges::count_if(
          Row, [](auto Field) { return parseNumber(Field).has_value(); });
      Columns Header;
      for (std::string_view Field : Row)
        Header.push_back(findColumn(Field));
      // Space-separated words are more likely a title, such as "CPU of run 1".
      bool IsProse = Separator == ' ' &&
                     std::ranges::count(Header, std::optional<Column>());
      if (!NumberCount && !IsProse && hasResourceColumn(Header)) {
        checkUniqueColumns(Header, getLocation());
        ColumnOrder = Header;
        return Input.readRecord();
      }
      if (NumberCount && !CandidateRow &&
          (parseNumber(Row[0]) || NumberCount * 2 > Row.size() ||
           (!IsProse && Row.size() == Layout.Columns.size())))
        CandidateRow = Input;
      if (NumberCount && NumberCount == Row.size())
        break;
    }
    if (!CandidateRow)
      return false;
    Input = *CandidateRow;
    Separator = detectSeparator(Input.getRecord());
    ColumnOrder = Layout.Columns;
    if (ColumnOrder.empty())
      throwError("{}: no header row; pass --columns with names from: {}",
                 getLocation(), formatKnownColumns());
    return true;
  }

  void addRow() {
    Fields Row = splitCsvFields(Input.getRecord(), Separator);
    // A column that is skipped may be left empty.
    while (Row.size() < ColumnOrder.size() && !ColumnOrder[Row.size()])
      Row.emplace_back();
    if (Row.size() != ColumnOrder.size())
      throwError("{}: {} values in a row of {} columns", getLocation(),
                 Row.size(), ColumnOrder.size());
    for (size_t I = 0; I < Row.size(); ++I)
      if (ColumnOrder[I])
        addValue(*ColumnOrder[I], Row[I]);
  }

  void addValue(Column Metric, std::string_view Field) {
    std::optional<double> Value = parseNumber(Field);
    if (!Value)
      throwError("{}: '{}' in the column '{}' is not a number", getLocation(),
                 Field.substr(0, 40), getColumnInfo(Metric).Name);
    if (size_t MarkIndex = Field.find_first_of(".,");
        MarkIndex != std::string_view::npos) {
      if (DecimalMark && DecimalMark != Field[MarkIndex])
        throwError(
            "{}: '{}' has a '{}' and earlier numbers have a '{}'; save the "
            "file with one decimal mark and no thousands separator",
            getLocation(), Field.substr(0, 40), Field[MarkIndex], DecimalMark);
      DecimalMark = Field[MarkIndex];
    }
    if (Metric == Time &&
        *Value < (Run.hasColumn(Time) ? Run.getDuration() : 0))
      throwError("{}: the time decreases to {}; sort the rows by time",
                 getLocation(), *Value);
    Run[Metric].push_back(*Value);
  }

  CsvRecordReader Input;
  const std::string &File;
  const CsvLayout &Layout;
  Columns ColumnOrder;
  char Separator = ',', DecimalMark = 0;
  Profile Run;
};

} // namespace

Columns parseColumns(std::string_view List) {
  Columns ColumnOrder;
  for (const std::string &Name : splitList(List)) {
    ColumnOrder.push_back(findColumn(Name));
    if (!ColumnOrder.back() && toLowerCase(Name) != "skip")
      throwError("--columns: unknown column '{}'; expected one of {} or skip",
                 Name, formatKnownColumns());
  }
  checkUniqueColumns(ColumnOrder, "--columns");
  if (!ColumnOrder.empty() && !hasResourceColumn(ColumnOrder))
    throwError("--columns must include a resource column, such as cpu or rss, "
               "but is '{}'",
               List);
  return ColumnOrder;
}

Profile parseCsv(std::string_view Text, const std::string &File,
                 const CsvLayout &Layout) {
  if (Text.contains('\0'))
    throwError("{}: not UTF-8 text; save it as CSV in UTF-8", File);
  return CsvReader(Text, File, Layout).readProfile();
}

std::string toCsv(const Profile &Run) {
  std::vector<Column> Metrics = Run.getColumns();
  std::string Text;
  for (Column Metric : Metrics)
    Text += fmt::format("{},", getColumnInfo(Metric).Name);
  Text.back() = '\n';
  for (size_t Row = 0; Row < Run.getRowCount(); ++Row) {
    for (Column Metric : Metrics)
      Text += fmt::format("{:.{}f},", Run[Metric][Row],
                          getColumnInfo(Metric).Decimals);
    Text.back() = '\n';
  }
  return Text;
}

} // namespace fire::monitor
