// The resource profile of one run: a table with one row per sample.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fire::monitor {

enum Column {
  Time,
  Cpu,
  Rss,
  IoOps,
  IoBytes,
  Threads,
  Descriptors,
  ContextSwitches,
  PageFaults,
  PeakRss,
  Gpu,
  GpuMemory,
  ColumnCount,
};

struct ColumnInfo {
  enum class Kind {
    Level, ///< The value at the row's time.
    Load,  ///< Utilisation in percent since the previous row.
    Count, ///< Events since the previous row.
  };
  std::string_view Name, Unit;
  Kind ValueKind;
  int Decimals;
};

const ColumnInfo &getColumnInfo(Column Metric);

/// Ignores case, and accepts '_' or ' ' for '-'.
std::optional<Column> findColumn(std::string_view Name);

struct Profile {
  std::vector<double> &operator[](Column Metric) { return Values[Metric]; }
  const std::vector<double> &operator[](Column Metric) const {
    return Values[Metric];
  }
  bool hasColumn(Column Metric) const { return !Values[Metric].empty(); }
  std::vector<Column> getColumns() const;
  size_t getRowCount() const { return Values[Time].size(); }
  double getDuration() const { return Values[Time].back(); }

  /// Returns the running total at each row: busy seconds for a Load, events for
  /// a Count. A Level is returned unchanged.
  std::vector<double> computeCumulativeValues(Column Metric) const;
  double getTotal(Column Metric) const {
    return computeCumulativeValues(Metric).back();
  }
  double getPeak(Column Metric) const;
  /// Merges adjacent rows until there are at most \p MaxRows. Preserves totals
  /// and the peaks of levels.
  Profile downsampleRows(size_t MaxRows) const;

  /// Time is always present. Any other column has the same length or is empty.
  std::array<std::vector<double>, ColumnCount> Values;
};

} // namespace fire::monitor
