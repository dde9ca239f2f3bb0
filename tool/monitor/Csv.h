// Reads and writes profiles as CSV. The parser accepts FIRE's and Thermometer's
// formats, also as exported by a spreadsheet.
#pragma once

#include "monitor/Profile.h"

#include <chrono>

namespace fire::monitor {

/// Defaults for metadata that a file omits.
struct CsvLayout {
  /// The columns of a file with no header; a nullopt column is skipped.
  std::vector<std::optional<Column>> Columns;
  /// The time between the rows of a file with no time column.
  std::chrono::nanoseconds Interval = std::chrono::milliseconds(100);
};

/// Parses a list such as "cpu,rss,skip,io-ops".
std::vector<std::optional<Column>> parseColumns(std::string_view List);

/// \p File is the file name for error messages.
Profile parseCsv(std::string_view Text, const std::string &File,
                 const CsvLayout &Layout = {});

std::string toCsv(const Profile &Run);

} // namespace fire::monitor
