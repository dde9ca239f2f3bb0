#include "faults/Patch.h"
#include "Fuzz.h"

void fire::fuzzInput(std::string_view Input) {
  writeInputFile("main.c", "int main(void) {\n  return 0;\n}\n");
  Site PatchSite =
      makePatchSite(writeInputFile("change.diff", Input), false, ".");
  assertInvariant(!computePatchedFiles(PatchSite.Patch, ".").empty());
}
