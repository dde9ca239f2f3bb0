// An output format of `fire report`. Each is one file in this directory that
// declares a `const Register<ReportFormat>`.
#pragma once

#include "report/Descriptions.h"

#include <functional>

namespace fire {

struct ReportFormat {
  std::string Name;
  /// The file extension that selects this format by default; may be empty.
  std::string Extension;
  std::function<std::string(const Results &)> Write;
  /// Whether the format needs the sources and other details from the store.
  bool NeedsDetails = false;
};

std::vector<std::string> getReportFormatNames();

/// Throws if \p Name is unknown.
const ReportFormat &findReportFormat(const std::string &Name);

/// Returns the format for the extension of \p File, or text if none matches.
const ReportFormat &inferReportFormat(const fs::path &File);

} // namespace fire
