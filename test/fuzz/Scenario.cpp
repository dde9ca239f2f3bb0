#include "Fuzz.h"
#include "load/driver/Load.h"

void fire::fuzzInput(std::string_view Input) {
  // The bytes after the first NUL become levels.csv, for a csv shape to read.
  size_t End = std::min(Input.find('\0'), Input.size());
  writeInputFile("levels.csv", Input.substr(std::min(End + 1, Input.size())));
  load::Plan LoadPlan =
      load::TrafficSource(writeInputFile("load.yaml", Input.substr(0, End)))
          .computePlan({});
  for (double Level : LoadPlan.Levels)
    assertInvariant(std::isfinite(Level));
}
