#include "report/Format.h"

#include "support/Error.h"
#include "support/Registry.h"
#include "support/Text.h"

namespace fire {

std::vector<std::string> getReportFormatNames() {
  std::vector<std::string> Names;
  for (const ReportFormat &Format : getRegistry<ReportFormat>())
    Names.push_back(Format.Name);
  return Names;
}

const ReportFormat &findReportFormat(const std::string &Name) {
  for (const ReportFormat &Format : getRegistry<ReportFormat>())
    if (Format.Name == toLowerCase(Name))
      return Format;
  throwError("unknown format '{}'{}", Name,
             formatSuggestion(Name, getReportFormatNames()));
}

const ReportFormat &inferReportFormat(const fs::path &File) {
  for (const ReportFormat &Format : getRegistry<ReportFormat>())
    if (File.has_extension() &&
        toLowerCase(File.extension().string()) == Format.Extension)
      return Format;
  return findReportFormat("text");
}

} // namespace fire
