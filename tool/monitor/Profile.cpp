#include "monitor/Profile.h"

#include "support/Text.h"

#include <algorithm>

namespace fire::monitor {

using enum ColumnInfo::Kind;

const ColumnInfo &getColumnInfo(Column Metric) {
  static constexpr ColumnInfo Table[ColumnCount] = {
      {"time", "s", Level, 6},       {"cpu", "%", Load, 2},
      {"rss", "MiB", Level, 3},      {"io-ops", "", Count, 0},
      {"io-bytes", "", Count, 0},    {"threads", "", Level, 0},
      {"descriptors", "", Level, 0}, {"switches", "", Count, 0},
      {"faults", "", Count, 0},      {"peak-rss", "MiB", Level, 3},
      {"gpu", "%", Load, 1},         {"gpu-memory", "MiB", Level, 1}};
  return Table[Metric];
}

std::optional<Column> findColumn(std::string_view Name) {
  std::string NormalizedName = toLowerCase(trimWhitespace(Name));
  std::ranges::replace_if(
      NormalizedName, [](char C) { return C == '_' || C == ' '; }, '-');
  for (int I = 0; I < ColumnCount; ++I)
    if (getColumnInfo(Column(I)).Name == NormalizedName)
      return Column(I);
  return std::nullopt;
}

std::vector<Column> Profile::getColumns() const {
  std::vector<Column> Columns;
  for (int I = 0; I < ColumnCount; ++I)
    if (hasColumn(Column(I)))
      Columns.push_back(Column(I));
  return Columns;
}

std::vector<double> Profile::computeCumulativeValues(Column Metric) const {
  std::vector<double> Sums = Values[Metric];
  ColumnInfo::Kind ValueKind = getColumnInfo(Metric).ValueKind;
  if (ValueKind == Level)
    return Sums;
  double Sum = 0, PreviousTime = 0;
  for (size_t Row = 0; Row < Sums.size(); ++Row) {
    double CurrentTime = Values[Time][Row];
    Sum += ValueKind == Load ? Sums[Row] / 100 * (CurrentTime - PreviousTime)
                             : Sums[Row];
    Sums[Row] = Sum;
    PreviousTime = CurrentTime;
  }
  return Sums;
}

double Profile::getPeak(Column Metric) const {
  return std::ranges::max(Values[Metric]);
}

Profile Profile::downsampleRows(size_t MaxRows) const {
  if (getRowCount() <= MaxRows)
    return *this;
  Profile Result;
  for (Column Metric : getColumns()) {
    std::vector<double> Sums = computeCumulativeValues(Metric);
    ColumnInfo::Kind ValueKind = getColumnInfo(Metric).ValueKind;
    for (size_t Row = 0; Row < MaxRows; ++Row) {
      size_t First = Row * getRowCount() / MaxRows,
             End = (Row + 1) * getRowCount() / MaxRows;
      auto GetDelta = [&](const std::vector<double> &Series) {
        return Series[End - 1] - (First ? Series[First - 1] : 0);
      };
      double Seconds = GetDelta(Values[Time]);
      Result[Metric].push_back(
          ValueKind == Level
              ? *std::max_element(Sums.begin() + First, Sums.begin() + End)
          : ValueKind == Count ? GetDelta(Sums)
          : Seconds > 0        ? 100 * GetDelta(Sums) / Seconds
                               : 0);
    }
  }
  return Result;
}

} // namespace fire::monitor
