#include "Fuzz.h"
#include "monitor/Csv.h"

void fire::fuzzInput(std::string_view Input) {
  using namespace monitor;
  Profile Run = parseCsv(Input, "1.csv", {parseColumns("cpu,rss,skip,io-ops")});
  for (Column Metric : Run.getColumns())
    assertInvariant(Run[Metric].size() == Run.getRowCount());
  assertInvariant(parseCsv(toCsv(Run), "2.csv").getRowCount() ==
                  Run.getRowCount());
}
