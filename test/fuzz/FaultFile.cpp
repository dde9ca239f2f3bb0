#include "Fuzz.h"
#include "config/Settings.h"

void fire::fuzzInput(std::string_view Input) {
  readSettings({.File = writeInputFile("fire.yaml", Input)});
}
